// Where a table's row lies in its texture.
ivec2 place_of(int row) {
    return ivec2(row & 4095, row >> 12);
}
