// How common tools name and arrange a humanoid's joints. Each line runs from parent to child, "*" is the side, and
// "=" gives the role that a joint must be found to have. `extras` are [parent, line] pairs of joints with no role.

const each = (names, line) => names.split(" ").map((name, i) => line(name, i));
/** Five fingers, from a function of a finger's name and a bone's number. */
const fingers = (names, bone, { before, after } = {}) =>
  each(names, (name, finger) =>
    [
      ...(before && finger > 0 ? [before(name, finger)] : []),
      ...[1, 2, 3].map((n) => `${bone(name, n)}=${n}`),
      ...(after ? [after(name)] : []),
    ].join(", "),
  );

export const RIG_NAMES = {
  Mixamo: {
    prefix: "mixamorig:",
    sides: ["Left", "Right"],
    trunk: "Hips=hips, Spine=spine, Spine1=chest, Spine2=upperChest, Neck=neck, Head=head, HeadTop_End",
    arm: "*Shoulder=Shoulder, *Arm=UpperArm, *ForeArm=LowerArm, *Hand=Hand",
    leg: "*UpLeg=UpperLeg, *Leg=LowerLeg, *Foot=Foot, *ToeBase=Toes, *Toe_End",
    fingers: fingers("Thumb Index Middle Ring Pinky", (f, n) => `*Hand${f}${n}`, { after: (f) => `*Hand${f}4` }),
  },
  "Unreal mannequin": {
    sides: ["l", "r"],
    trunk:
      "root, pelvis=hips, spine_01=spine, spine_02, spine_03=chest, spine_04, spine_05=upperChest, neck_01=neck, " +
      "neck_02, head=head",
    arm: "clavicle_*=Shoulder, upperarm_*=UpperArm, lowerarm_*=LowerArm, hand_*=Hand",
    leg: "thigh_*=UpperLeg, calf_*=LowerLeg, foot_*=Foot, ball_*=Toes",
    fingers: fingers("thumb index middle ring pinky", (f, n) => `${f}_0${n}_*`, { before: (f) => `${f}_metacarpal_*` }),
    extras: [
      ["root", "ik_foot_root_*, ik_foot_*"],
      ["root", "ik_hand_root_*, ik_hand_gun_*, ik_hand_*"],
      ["lowerarm_*", "lowerarm_twist_01_*"],
      ["hand_*", "wrist_inner_*"],
      ["foot_*", "ankle_fwd_*"],
      ["calf_*", "calf_correctiveRoot_*, calf_knee_*"],
    ],
  },
  "Rigify's metarig": {
    sides: ["L", "R"],
    trunk:
      "spine=hips, spine.001=spine, spine.002=chest, spine.003=upperChest, spine.004=neck, spine.005, spine.006=head",
    arm: "shoulder.*=Shoulder, upper_arm.*=UpperArm, forearm.*=LowerArm, hand.*=Hand",
    leg: "thigh.*=UpperLeg, shin.*=LowerLeg, foot.*=Foot, toe.*=Toes",
    fingers: fingers("thumb f_index f_middle f_ring f_pinky", (f, n) => `${f}.0${n}.*`, {
      before: (_, i) => `palm.0${i}.*`,
    }),
    extras: [
      ["spine", "pelvis.*"],
      ["foot.*", "heel.02.*"],
      ["spine.003", "breast.*"],
      ["spine.006", "forehead.*"],
    ],
  },
  "Rigify's deform bones": {
    prefix: "DEF-",
    sides: ["L", "R"],
    trunk:
      "spine=hips, spine.001=spine, spine.002=chest, spine.003=upperChest, spine.004=neck, spine.005, spine.006=head",
    arm: "shoulder.*=Shoulder, upper_arm.*=UpperArm, upper_arm.*.001, forearm.*=LowerArm, forearm.*.001, hand.*=Hand",
    leg: "thigh.*=UpperLeg, thigh.*.001, shin.*=LowerLeg, shin.*.001, foot.*=Foot, toe.*=Toes",
  },
  "Character Creator": {
    prefix: "CC_Base_",
    sides: ["L", "R"],
    trunk:
      "BoneRoot, Hip=hips, Waist=spine, Spine01=chest, Spine02=upperChest, NeckTwist01=neck, NeckTwist02, Head=head",
    arm: "*_Clavicle=Shoulder, *_Upperarm=UpperArm, *_Forearm=LowerArm, *_Hand=Hand",
    legsFrom: "Pelvis",
    leg: "*_Thigh=UpperLeg, *_Calf=LowerLeg, *_Foot=Foot, *_ToeBase=Toes, *_BigToe1",
    fingers: fingers("Thumb Index Mid Ring Pinky", (f, n) => `*_${f}${n}`),
    extras: [
      ["Hip", "Pelvis"],
      ["*_Forearm", "*_ForearmTwist01, *_ForearmTwist02"],
      ["*_Foot", "*_ToeBaseShareBone"],
    ],
  },
  "Daz Genesis 8": {
    sides: ["l", "r"],
    trunk:
      "hip=hips, abdomenLower=spine, abdomenUpper, chestLower=chest, chestUpper=upperChest, neckLower=neck, " +
      "neckUpper, head=head",
    arm: "*Collar=Shoulder, *ShldrBend=UpperArm, *ShldrTwist, *ForearmBend=LowerArm, *ForearmTwist, *Hand=Hand",
    legsFrom: "pelvis",
    leg: "*ThighBend=UpperLeg, *ThighTwist, *Shin=LowerLeg, *Foot=Foot, *Metatarsals, *Toe=Toes, *BigToe",
    fingers: fingers("Thumb Index Mid Ring Pinky", (f, n) => `*${f}${n}`, { before: (_, i) => `*Carpal${i}` }),
    extras: [["hip", "pelvis"]],
  },
  VRoid: {
    prefix: "J_Bip_",
    sides: ["L", "R"],
    trunk: "C_Hips=hips, C_Spine=spine, C_Chest=chest, C_UpperChest=upperChest, C_Neck=neck, C_Head=head",
    arm: "*_Shoulder=Shoulder, *_UpperArm=UpperArm, *_LowerArm=LowerArm, *_Hand=Hand",
    leg: "*_UpperLeg=UpperLeg, *_LowerLeg=LowerLeg, *_Foot=Foot, *_ToeBase=Toes",
    fingers: fingers("Thumb Index Middle Ring Little", (f, n) => `*_${f}${n}`),
    extras: [["*_UpperLeg", "*_SkirtFront0, *_SkirtFront1"]],
  },
  "3ds Max Biped": {
    prefix: "Bip01 ",
    sides: ["L", "R"],
    trunk: "Root, Pelvis=hips, Spine, Spine1=spine, Spine2=chest, Neck=neck, Head=head, HeadNub",
    armsFrom: "Neck",
    arm: "* Clavicle=Shoulder, * UpperArm=UpperArm, * Forearm=LowerArm, * Hand=Hand",
    legsFrom: "Spine",
    leg: "* Thigh=UpperLeg, * Calf=LowerLeg, * Foot=Foot, * Toe0=Toes, * Toe0Nub",
    fingers: fingers("0 1 2 3 4", (f, n) => `* Finger${f}${n > 1 ? n - 1 : ""}`, { after: (f) => `* Finger${f}Nub` }),
    extras: [["Root", "Footsteps"]],
  },
  "a Biovision BVH": {
    sides: ["Left", "Right"],
    trunk: "Hips=hips, Chest=spine, Chest2=chest, Neck=neck, Head=head, ENDSITE",
    arm: "*Collar=Shoulder, *Shoulder=UpperArm, *Elbow=LowerArm, *Wrist=Hand, ENDSITE",
    leg: "*Hip=UpperLeg, *Knee=LowerLeg, *Ankle=Foot, ENDSITE",
  },
  "an Acclaim skeleton": {
    sides: ["l", "r"],
    trunk: "root=hips, lowerback=spine, upperback=chest, thorax=upperChest, lowerneck=neck, upperneck, head=head",
    arm: "*clavicle=Shoulder, *humerus=UpperArm, *radius=LowerArm, *wrist=Hand, *hand, *fingers",
    leg: "*hipjoint, *femur=UpperLeg, *tibia=LowerLeg, *foot=Foot, *toes=Toes",
  },
  SMPL: {
    sides: ["left", "right"],
    trunk: "pelvis=hips, spine1=spine, spine2=chest, spine3=upperChest, neck=neck, head=head",
    arm: "*_collar=Shoulder, *_shoulder=UpperArm, *_elbow=LowerArm, *_wrist=Hand, *_hand",
    leg: "*_hip=UpperLeg, *_knee=LowerLeg, *_ankle=Foot, *_foot=Toes",
  },
  MakeHuman: {
    sides: ["L", "R"],
    trunk:
      "root=hips, spine05=spine, spine04, spine03=chest, spine02, spine01=upperChest, neck01=neck, neck02, head=head",
    arm: "clavicle.*=Shoulder, shoulder01.*, upperarm01.*=UpperArm, upperarm02.*, lowerarm01.*=LowerArm, lowerarm02.*, wrist.*=Hand",
    leg: "pelvis.*, upperleg01.*=UpperLeg, upperleg02.*, lowerleg01.*=LowerLeg, lowerleg02.*, foot.*=Foot",
    fingers: fingers("1 2 3 4 5", (f, n) => `finger${f}-${n}.*`, { before: (_, i) => `metacarpal${i}.*` }),
  },
  "Advanced Skeleton": {
    sides: ["L", "R"],
    trunk:
      "Root_M=hips, RootPart1_M, Spine1_M=spine, Spine1Part1_M, Chest_M=chest, Neck_M=neck, Head_M=head, HeadEnd_M",
    arm: "Scapula_*=Shoulder, Shoulder_*=UpperArm, ShoulderPart1_*, Elbow_*=LowerArm, ElbowPart1_*, Wrist_*=Hand",
    leg: "Hip_*=UpperLeg, HipPart1_*, Knee_*=LowerLeg, Ankle_*=Foot, Toes_*=Toes, ToesEnd_*",
    fingers: fingers("Thumb Index Middle Ring Pinky", (f, n) => `${f}Finger${n}_*`),
  },
  "Auto-Rig Pro": {
    sides: ["l", "r"],
    trunk: "root.x=hips, spine_01.x=spine, spine_02.x=chest, neck.x=neck, head.x=head",
    arm: "shoulder.*=Shoulder, arm_stretch.*=UpperArm, forearm_stretch.*=LowerArm, hand.*=Hand",
    leg: "thigh_stretch.*=UpperLeg, leg_stretch.*=LowerLeg, foot.*=Foot, toes_01.*=Toes",
    fingers: fingers("thumb index middle ring pinky", (f, n) => `c_${f}${n}.*`, { before: (f) => `c_${f}1_base.*` }),
  },
  "Second Life": {
    sides: ["Left", "Right"],
    trunk: "mPelvis=hips, mTorso=spine, mChest=chest, mNeck=neck, mHead=head, mSkull",
    arm: "mCollar*=Shoulder, mShoulder*=UpperArm, mElbow*=LowerArm, mWrist*=Hand",
    leg: "mHip*=UpperLeg, mKnee*=LowerLeg, mAnkle*=Foot, mFoot*=Toes, mToe*",
  },
  "Roblox R15": {
    sides: ["Left", "Right"],
    trunk: "HumanoidRootPart, LowerTorso=hips, UpperTorso=spine, Head=head",
    arm: "*UpperArm=UpperArm, *LowerArm=LowerArm, *Hand=Hand",
    leg: "*UpperLeg=UpperLeg, *LowerLeg=LowerLeg, *Foot=Foot",
  },
  MikuMikuDance: {
    sides: ["左", "右"],
    trunk: "センター=hips, 上半身=spine, 上半身2=chest, 首=neck, 頭=head",
    arm: "*肩=Shoulder, *腕=UpperArm, *腕捩, *ひじ=LowerArm, *手捩, *手首=Hand",
    legsFrom: "下半身",
    leg: "*足=UpperLeg, *ひざ=LowerLeg, *足首=Foot",
    fingers: fingers("親指 人指 中指 薬指 小指", (f, n) => `*${f}${n}`),
    extras: [
      ["センター", "下半身"],
      ["センター", "*足ＩＫ"],
    ],
  },
  "numbered limbs": {
    sides: ["L", "R"],
    trunk: "torso_1=hips, torso_2=spine, torso_3=chest, neck_1=neck, neck_2=head",
    arm: "arm_*_1=UpperArm, arm_*_2=LowerArm, arm_*_3=Hand",
    leg: "leg_*_1=UpperLeg, leg_*_2=LowerLeg, leg_*_3=Foot, leg_*_4",
  },
};
