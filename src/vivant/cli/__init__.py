"""The `vivant` command. Each subcommand is a thin layer over a public function."""
