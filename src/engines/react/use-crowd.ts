import { useEffect, useLayoutEffect, useMemo, useState } from "react";
import type { Object3D } from "three";
import { checkOptionNames } from "../../base/options.ts";
import type { Clip } from "../../pose/index.ts";
import type { ReplicaHost } from "../../replica/types.ts";
import { type Crowd, type CrowdMember, type CrowdOptions, threeCrowd } from "../three/index.ts";
import { useDriver } from "./provider.ts";
import { attach } from "./use-evaluator.ts";
import { useStableRoles } from "./use-stable-roles.ts";

/**
 * A `threeCrowd` of this model, which lives as long as the component. It is undefined during the first render.
 *
 * @example
 * ```jsx
 * const crowd = useCrowd(useLoader(GLTFLoader, "knight.glb").scene);
 * const knights = useHostIds().map((id) => <Knight key={id} crowd={crowd} id={id} />);
 * return crowd && <primitive object={crowd.object}>{knights}</primitive>;
 * ```
 */
export function useCrowd(root: Object3D, options: CrowdOptions = {}): Crowd | undefined {
  checkOptionNames(options, "useCrowd", ["humanoid"]);
  const humanoid = useStableRoles(options.humanoid);
  const [made, setMade] = useState<{ root: Object3D; crowd: Crowd }>();
  // In an effect, since React may throw a render away and never clean up after it.
  useEffect(() => {
    const crowd = threeCrowd(root, { humanoid });
    setMade({ root, crowd });
    return () => {
      setMade(undefined);
      // Hot reloading runs the members' effects again at once, and they still hold this crowd.
      queueMicrotask(() => crowd.dispose());
    };
  }, [root, humanoid]);
  return made?.root === root ? made.crowd : undefined;
}

/**
 * Shows a host as a member of a crowd, for as long as the component lives. It is undefined until there are both.
 *
 * @param host - The id of one of the authority's hosts, or a host, such as that of `useLocalHost`.
 * @example
 * ```jsx
 * const member = useCrowdMember(crowd, id);
 * useFrame(() => member?.position.copy(positions.get(id)));
 * ```
 */
export function useCrowdMember(
  crowd: Crowd | undefined,
  host: string | ReplicaHost<Clip> | undefined,
): CrowdMember | undefined {
  const driver = useDriver("useCrowdMember");
  const shown = useMemo(() => (typeof host === "string" ? driver.replica.host(host) : host), [driver, host]);
  const [member, setMember] = useState<CrowdMember>();
  useEffect(() => {
    if (!crowd || !shown) return;
    const added = crowd.add();
    const detach = attach(driver, shown, added);
    // It would stand at the origin until the component has placed it.
    added.visible = false;
    setMember(added);
    return () => {
      setMember(undefined);
      detach();
      driver.requestFrame();
    };
  }, [driver, crowd, shown]);
  useLayoutEffect(() => {
    if (!member) return;
    member.visible = true;
    driver.requestFrame();
  }, [driver, member]);
  return member;
}
