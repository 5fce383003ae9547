// A crowd draws with the model's own shaders. This gives them, for each instance, the matrices, joints and morph
// weights that three.js would give them for a clone, under the same names, so that their own code stays right.
import { RECORD, TEXTURE_SIZE } from "./layout.ts";

const MAIN = /void\s+main\s*\(\s*(?:void)?\s*\)\s*\{/;
const BASE_COLOR = /vec4\s+diffuseColor\s*=[^;]*;/;

const DECLARATIONS = /* glsl */ `
uniform highp sampler2D crowdRecords;
uniform highp sampler2D crowdLists;
uniform int crowdFirst;
uniform ivec2 crowdShape; // Records in a row, and texels in a record.
uniform int crowdCarrier;
uniform int crowdMorphStart;
uniform float crowdMorphsAreAbsolute;
uniform float crowdMirror;
uniform mat4 crowdMeshMatrix;
uniform mat4 crowdMeshInverse;
varying vec3 vCrowdTint;

ivec2 crowdRecord;
mat4 crowdModelMatrix;
mat4 crowdModelViewMatrix;
mat3 crowdNormalMatrix;

vec4 crowdTexel( int texel ) {
  return texelFetch( crowdRecords, crowdRecord + ivec2( texel, 0 ), 0 );
}

mat4 crowdMatrix( int texel ) {
  return transpose( mat4( crowdTexel( texel ), crowdTexel( texel + 1 ), crowdTexel( texel + 2 ), vec4( 0, 0, 0, 1 ) ) );
}

mat4 crowdJoint( int joint ) {
  return crowdMatrix( ${RECORD.joints / 4} + joint * 3 );
}

void crowdBegin() {
  int entry = crowdFirst + gl_InstanceID;
  int member = int( texelFetch( crowdLists, ivec2( entry % ${TEXTURE_SIZE}, entry / ${TEXTURE_SIZE} ), 0 ).r );
  crowdRecord = ivec2( member % crowdShape.x * crowdShape.y, member / crowdShape.x );
  #ifdef USE_SKINNING
    mat4 inMember = crowdMeshMatrix;
  #else
    mat4 inMember = crowdJoint( crowdCarrier );
  #endif
  mat4 mirror = mat4( 1.0 );
  mirror[ 0 ][ 0 ] = crowdMirror;
  mat4 inCrowd = mirror * crowdMatrix( ${RECORD.place / 4} ) * inMember;
  crowdModelMatrix = modelMatrix * inCrowd;
  crowdModelViewMatrix = modelViewMatrix * inCrowd;
  crowdNormalMatrix = transpose( inverse( mat3( crowdModelViewMatrix ) ) );
  vCrowdTint = crowdTexel( ${RECORD.tint / 4} ).rgb;
}

#define modelMatrix crowdModelMatrix
#define modelViewMatrix crowdModelViewMatrix
#define normalMatrix crowdNormalMatrix
`;

const SKIN_ATTRIBUTES = /* glsl */ `
#define USE_SKINNING
attribute vec4 skinIndex;
attribute vec4 skinWeight;
`;

/** A crowd's joints have the bind matrix in them already. */
const SKIN = /* glsl */ `
const mat4 bindMatrix = mat4( 1.0 );
#define bindMatrixInverse crowdMeshInverse
mat4 getBoneMatrix( const in float joint ) {
  return crowdJoint( int( joint ) );
}
`;

/** These morph weights hide three.js's uniforms. */
const BEGINNING = /* glsl */ `
crowdBegin();
#ifdef USE_MORPHTARGETS
  float morphTargetInfluences[ MORPHTARGETS_COUNT ];
  float morphTargetBaseInfluence = 1.0;
  for ( int target = 0; target < MORPHTARGETS_COUNT; target ++ ) {
    int at = crowdMorphStart + target;
    vec4 weights = crowdTexel( at / 4 );
    morphTargetInfluences[ target ] = weights[ at % 4 ];
    morphTargetBaseInfluence -= crowdMorphsAreAbsolute * morphTargetInfluences[ target ];
  }
#endif
`;

export function patchShader(shader: { vertexShader: string; fragmentShader: string }, isSkinned: boolean): void {
  const body = shader.vertexShader.replace("#include <skinning_pars_vertex>", SKIN).replace(MAIN, `$&${BEGINNING}`);
  shader.vertexShader = (isSkinned ? SKIN_ATTRIBUTES : "") + DECLARATIONS + body;
  const tinted = shader.fragmentShader.replace(BASE_COLOR, "$&\ndiffuseColor.rgb *= vCrowdTint;");
  shader.fragmentShader = `varying vec3 vCrowdTint;\n${tinted}`;
}
