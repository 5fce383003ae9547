import { DirectionalLight, GridHelper, HemisphereLight, PerspectiveCamera, Scene, WebGLRenderer } from "three";
import { OrbitControls } from "three/addons/controls/OrbitControls.js";
import type { ClipInfo } from "../../src/catalog/types.ts";
import { element, setText } from "../../src/inspector/dom.ts";
import type { Layer } from "../../src/playback/types.ts";
import type { SkeletonData } from "../../src/pose/data.ts";
import { Clips } from "./clips.ts";
import { loadFigures } from "./figure.ts";
import { notify } from "./notices.ts";
import { Performer } from "./performer.ts";

const SPACING = 0.85;
/** In percent of the stage's width. */
const NARROWEST_LABEL = 8;
const WRONG_MODEL =
  "This model can show none of the clips that play here. Give --model the character that the room used.";

/** The hosts side by side, since a recording knows what they played but not where they stood. */
export interface Stage {
  element: HTMLElement;
  /** A host with no `layers` does not exist at this instant, and its place stays empty. */
  draw(hosts: readonly { id: string; layers: Layer<ClipInfo>[] | undefined }[]): void;
}

function openRenderer(): WebGLRenderer {
  try {
    return new WebGLRenderer({ antialias: true, alpha: true });
  } catch (cause) {
    throw new Error("Only the timelines are shown, since this browser has no WebGL 2.", { cause });
  }
}

/** `onChange` is called when the same hosts would now be drawn otherwise. */
export async function openStage(skeleton: SkeletonData, onChange: () => void): Promise<Stage> {
  const makeFigure = await loadFigures(skeleton);
  const clips = new Clips(onChange);
  const renderer = openRenderer();
  const caption = element("p", "caption");
  const frame = element("div", "stage", renderer.domElement, caption);
  const sun = new DirectionalLight("white", 1.8);
  sun.position.set(1, 2, 3);
  const scene = new Scene().add(
    sun,
    new HemisphereLight("white", "#556", 1.8),
    new GridHelper(6, 12, "#46536f", "#46536f"),
  );
  const camera = new PerspectiveCamera(30, 1, 0.05, 200);
  const orbit = new OrbitControls(camera, renderer.domElement);
  orbit.target.set(0, 0.5, 0);
  orbit.addEventListener("change", onChange);
  let isCameraTheUsers = false;
  orbit.addEventListener("start", () => {
    isCameraTheUsers = true;
  });
  const places: ReturnType<typeof addPlace>[] = [];
  let framed = "";

  function addPlace() {
    const { root, stand, lines } = makeFigure();
    const parts = lines ? [stand, lines] : [stand];
    scene.add(...parts);
    const performer = new Performer(root, skeleton, (clip) => clips.get(clip), notify);
    return { stand, parts, performer, label: frame.appendChild(element("bdi", "name")) };
  }

  function frameHosts(count: number): void {
    const { clientWidth: width, clientHeight: height } = frame;
    if (framed === `${count} ${width} ${height}`) return;
    framed = `${count} ${width} ${height}`;
    renderer.setDrawingBufferSize(width, height, devicePixelRatio);
    camera.aspect = width / Math.max(1, height);
    camera.updateProjectionMatrix();
    if (isCameraTheUsers) return;
    camera.position
      .set(0, 0.2, 1)
      .setLength(2 * Math.max(1.8, (count * SPACING + 0.3) / camera.aspect))
      .add(orbit.target);
    orbit.update();
  }

  return {
    element: frame,
    draw(hosts) {
      while (places.length < hosts.length) places.push(addPlace());
      frameHosts(hosts.length);
      // The labels are placed before the renderer would do this, and would be where the camera last was.
      camera.updateMatrixWorld();
      let unfit = 0;
      for (const [i, place] of places.entries()) {
        const layers = hosts[i]?.layers;
        for (const part of place.parts) part.visible = layers !== undefined;
        place.stand.position.x = (i - (hosts.length - 1) / 2) * SPACING;
        const { x, y, z } = place.stand.position.clone().project(camera);
        place.label.hidden = !layers || z > 1;
        if (!layers) continue;
        unfit += place.performer.present(layers);
        setText(place.label, hosts[i].id);
        // No wider than the way to its neighbour, as the ids that a server gives are long.
        const next = place.stand.position
          .clone()
          .setX(place.stand.position.x + SPACING)
          .project(camera);
        const maxWidth = `${Math.max(NARROWEST_LABEL, 48 * Math.abs(next.x - x))}%`;
        Object.assign(place.label.style, { left: `${50 + 50 * x}%`, top: `${50 - 50 * y}%`, maxWidth });
      }
      const playing = hosts.flatMap(({ layers }) => layers ?? []).length;
      setText(caption, unfit > 0 && unfit === playing ? WRONG_MODEL : "");
      renderer.render(scene, camera);
    },
  };
}
