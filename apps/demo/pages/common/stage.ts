import {
  CircleGeometry,
  DirectionalLight,
  HemisphereLight,
  Mesh,
  MeshBasicMaterial,
  PerspectiveCamera,
  Scene,
  type Vector3Tuple,
  WebGLRenderer,
} from "three";
import { el } from "./dom.ts";

/** A scene, drawn over the rectangle of an element. */
export class View {
  readonly element = el("div", "view");
  readonly scene = new Scene();
  readonly camera = new PerspectiveCamera(30, 1, 0.5, 300);
  /** In a narrower element than this, the camera widens, so that the sides stay in sight. */
  leastAspect = 0.95;
  beforeDraw?: () => void;

  constructor(from: Vector3Tuple = [1.5, 1.9, 4.5], at: Vector3Tuple = [0, 0.92, 0]) {
    const sun = new DirectionalLight("#fff1dc", 2.2);
    sun.position.set(2, 4, 3);
    this.scene.add(sun, new HemisphereLight("#dfe8ff", "#4a4470", 1.9));
    this.camera.position.set(...from);
    this.camera.lookAt(...at);
  }
}

/** Flat on the ground, and drawn before whatever stands on it. Discs of a higher `layer` cover the others. */
export function disc(radius: number, color: string, layer = 0): Mesh<CircleGeometry, MeshBasicMaterial> {
  const geometry = new CircleGeometry(radius, 64).rotateX(-Math.PI / 2);
  const mesh = new Mesh(geometry, new MeshBasicMaterial({ color, depthWrite: false }));
  mesh.renderOrder = layer - 10;
  return mesh;
}

/** Throws before a page has joined a room in which it could show nothing. */
export function requireWebGL(): void {
  const gl = document.createElement("canvas").getContext("webgl2");
  if (!gl) throw new Error("this browser has no WebGL 2. Turn on its hardware acceleration, or try another browser.");
  gl.getExtension("WEBGL_lose_context")?.loseContext();
}

/** One canvas over all the views of a page, since a browser allows few WebGL contexts. */
export class Stage {
  readonly element: HTMLElement;
  readonly #renderer = new WebGLRenderer({ antialias: true, alpha: true });
  readonly #views: View[];

  constructor(className: string, views: View[], children: HTMLElement[]) {
    this.#views = views;
    this.element = el("div", `stage ${className}`, ...children, this.#renderer.domElement);
    this.#renderer.autoClear = false;
  }

  /** Whether the browser draws without a graphics card. */
  get isSoftware(): boolean {
    const gl = this.#renderer.getContext();
    const name = gl.getExtension("WEBGL_debug_renderer_info")?.UNMASKED_RENDERER_WEBGL ?? gl.RENDERER;
    return /swiftshader|llvmpipe|software/i.test(gl.getParameter(name));
  }

  draw(): void {
    const renderer = this.#renderer;
    const whole = this.element.getBoundingClientRect();
    const ratio = Math.min(devicePixelRatio, 2);
    const [width, height] = [Math.floor(whole.width * ratio), Math.floor(whole.height * ratio)];
    if (renderer.domElement.width !== width || renderer.domElement.height !== height) {
      renderer.setDrawingBufferSize(whole.width, whole.height, ratio);
    }
    renderer.setScissorTest(false);
    renderer.clear();
    renderer.setScissorTest(true);
    for (const view of this.#views) {
      const box = view.element.getBoundingClientRect();
      const place = [box.left - whole.left, whole.bottom - box.bottom, box.width, box.height] as const;
      renderer.setViewport(...place);
      renderer.setScissor(...place);
      view.camera.aspect = box.width / box.height;
      view.camera.zoom = Math.min(1, view.camera.aspect / view.leastAspect);
      view.camera.updateProjectionMatrix();
      view.beforeDraw?.();
      renderer.render(view.scene, view.camera);
    }
  }
}
