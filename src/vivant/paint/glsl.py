"""A field's program as a fragment shader, for OpenGL 3.3 and WebGL2 alike. This runs in a page too.

A painter puts its own `#version` line first, and gives the shader:

    view     takes `gl_FragCoord` to pixels from the top left of the field's box: factors, offsets
    place    the numbers of `place_numbers`
    Inputs   a uniform block with the field's inputs, padded to whole vec4s
    array0…  each array, as one channel of floats in rows of `ARRAY_WIDTH`
    under    what a shade reads, premultiplied, at the top left of a texture that filters linearly
"""

import math
from typing import Any

from vivant.geometry.transform import Transform
from vivant.paint.plan.boxes import size_of
from vivant.picture.fields.program import TYPES, Placement, Program
from vivant.picture.nodes import Field

# The largest array then fills a square that any GPU takes. extensions/fields/webgl.js has the same.
ARRAY_WIDTH = 4096
_MOST_ARRAYS = 8
_OPERATORS = {
    "add": "+",
    "sub": "-",
    "mul": "*",
    "div": "/",
    "uadd": "+",
    "umul": "*",
    "uxor": "^",
    "uand": "&",
}

# Any other operation is the function of its name and an underscore. GLSL leaves NaN and bad
# arguments undefined, and its compilers assume that there are none, so those go by the bits.
# Nothing branches, since `&&` and `?:` take a software driver far longer than `mix`.
# A GPU's sine has a fixed error, which near 0 would ruin sin(x) / x.
# A shade is dithered before it is premultiplied, or a colour that is fed back would wander.
_PRELUDE = """precision highp float;precision highp int;precision highp sampler2D;
uniform vec4 view,place[8];uniform sampler2D under;
layout(location=0) out vec4 result;
#define NAN place[5].y
#define INF place[5].z
#define BITS(a) (floatBitsToUint(a)<<1)
#define GOOD(a,b) (max(BITS(a),BITS(b))<=0xff000000u)
#define and_(a,b) all(bvec2(a,b))
#define or_(a,b) any(bvec2(a,b))
#define not_(a) !a
#define select_(a,b,c) mix(c,b,a)
#define lt_(a,b) and_(GOOD(a,b),a<b)
#define le_(a,b) and_(GOOD(a,b),a<=b)
#define eq_(a,b) and_(GOOD(a,b),a==b)
#define min_(a,b) mix(NAN,min(a,b),GOOD(a,b))
#define max_(a,b) mix(NAN,max(a,b),GOOD(a,b))
#define neg_(a) -a
#define abs_ abs
#define floor_ floor
#define sqrt_(a) mix(NAN,sqrt(a),le_(0.,a))
#define sin_(a) mix(NAN,mix(sin(a),a-a*a*a/6.,abs(a)<.1),BITS(a)<0xff000000u)
#define exp2_(a) mix(NAN,mix(exp2(a),INF,a>=128.),GOOD(a,a))
#define log2_(a) mix(NAN,mix(mix(log2(a),INF,a==INF),-INF,a==0.),le_(0.,a))
#define atan2_(a,b) mix(NAN,mix(mix(atan(a,b),sign(a)*1.57079633,b==0.),mix(0.,3.14159265,b<0.),a==0.),GOOD(a,b))
#define float_(a) float(int(a))
#define uint_(a) uint(int(a))
float load(sampler2D array,uint at,float last){
int i=int(min(at,uint(last)));return texelFetch(array,ivec2(i&4095,i>>12),0).r;}
vec4 under_(float x,float y){
vec2 size=place[4].zw,at=mat2(place[3])*clamp(vec2(x,y),-1e18,1e18)+place[4].xy;
vec2 share=clamp(min(at,size-at)+.5,0.,1.);
at=clamp(at,vec2(.5),size-.5)/vec2(textureSize(under,0));
return mix(NAN,share.x*share.y,GOOD(x,y))*textureLod(under,at,0.);}
vec4 paint(vec4 color,vec2 pixel,vec2 at,bool shades){
bool shows=all(bvec3(GOOD(color.r,color.g),GOOD(color.b,color.a),!isnan(color.a)));
color=mix(vec4(0),clamp(color,0.,1.),bvec4(shows));
vec2 share=clamp((at-place[2].xy)*place[1].zw+.5,0.,1.)+clamp((place[2].zw-at)*place[1].zw+.5,0.,1.)-1.;
ivec2 cell=ivec2(pixel)+(ivec2(place[5].w)>>ivec2(0,2));
int y=cell.y,k=cell.x^y;
float dither=(float((k&1)<<3|(y&1)<<2|k&2|(y&2)>>1)+.5)/16.;
float alpha=255.*color.a*place[5].x*share.x*share.y,level=floor(alpha+dither);
vec3 levels=shades?floor(255.*color.rgb+dither)*level/255.+.5:alpha*color.rgb+dither;
return vec4(floor(levels),level)/255.;}
"""  # noqa: E501


def fragment_shader(program: Program) -> str:
    """It has none of the field's own numbers, so it serves every field of this program."""
    lines = [f"uniform sampler2D array{slot};" for slot in range(program.array_count)]
    lines += [
        f"layout(std140) uniform Inputs{{vec4 inputs[{program.input_count // 4 + 1}];}};",
        "void main(){vec2 pixel=gl_FragCoord.xy*view.xy+view.zw;",
        "vec2 at=mat2(place[0])*pixel+place[1].xy;",
    ]
    for number, step in enumerate(program.steps):
        lines.append(f"{TYPES[step[0]]} v{number}={_expression(step[0], step[1:])};")
    color = ",".join([f"v{step}" for step in program.outputs])
    shades = "true" if program.reads_under else "false"
    return _PRELUDE + "\n".join([*lines, f"result=paint(vec4({color}),pixel,at,{shades});}}"])


def _expression(op: str, given: tuple[Any, ...]) -> str:
    if op in ("x", "y"):
        return f"at.{op}"
    first, last = given[0], given[-1]
    if op == "input":
        return f"inputs[{first // 4}][{first % 4}]"
    if op == "const":
        return repr(float(first))
    if op == "uconst":
        return f"{first}u"
    if op == "ushr":
        return f"v{first}>>{last}"
    if op == "channel":
        return f"v{first}[{last}]"
    if op == "load":
        return f"load(array{last},v{first},place[{6 + last // 4}][{last % 4}])"
    if op in _OPERATORS:
        return f"v{first}{_OPERATORS[op]}v{last}"
    return f"{op}_({','.join([f'v{each}' for each in given])})"


def place_numbers(field: Field, placement: Placement, alpha: float) -> list[float]:
    """Eight rows of four. The browser's interpreter reads them too."""
    left, top = placement.box[:2]
    a, b, c, d, e, f = placement.to_units @ Transform.move(left, top)
    under_size = size_of(placement.under_box) if placement.under_box else (0, 0)
    lasts = [len(each) // 4 - 1 for each in field.arrays]
    return [
        *(a, b, c, d),
        *(e, f, 1 / math.hypot(a, c), 1 / math.hypot(b, d)),
        *placement.edges,
        *placement.to_under,
        *under_size,
        *(alpha, math.nan, math.inf, left % 4 + top % 4 * 4),
        *lasts,
        *[0] * (_MOST_ARRAYS - len(lasts)),
    ]
