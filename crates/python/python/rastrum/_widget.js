// The page's half of the widget. One message is under way at a time, and input gathers meanwhile,
// so a slow kernel or network gives fewer pictures and no backlog.

const WHEEL_NOTCH = [100, 3, 1]; // In pixels, lines and pages, as `deltaMode` counts them.
const LARGEST_SIDE = 4096;

function render({ model, el }) {
  const view = Math.random();
  const [width, height] = model.get("_size");
  const density = Math.max(1, Math.min(window.devicePixelRatio, LARGEST_SIDE / Math.max(width, height)));

  const image = document.createElement("img");
  image.alt = "A 3D scene. Drag to turn it, or click it and press h for the keys.";
  image.tabIndex = 0;
  image.draggable = false;
  image.style.cssText = `width: ${width}px; max-width: 100%; cursor: grab; touch-action: none; user-select: none`;
  // JupyterLab would take the keys for its own shortcuts.
  image.dataset.lmSuppressShortcuts = "true";
  el.append(image);

  let inputs = [];
  let isWaiting = false;
  let timer;

  function flush() {
    if (isWaiting) return;
    clearTimeout(timer);
    isWaiting = true;
    model.send({ view, inputs });
    inputs = [];
  }

  function send(...more) {
    inputs.push(...more);
    flush();
  }

  function onAnswer(answer) {
    if (answer.view !== view) return;
    isWaiting = false;
    if (inputs.length > 0) flush();
    else if (answer.wait !== null) timer = setTimeout(flush, answer.wait * 1000);
  }

  function showPicture() {
    const earlier = image.src;
    image.src = URL.createObjectURL(new Blob([model.get("_picture")], { type: "image/jpeg" }));
    URL.revokeObjectURL(earlier);
  }

  function move(event) {
    const box = image.getBoundingClientRect();
    const scale = (width * density) / box.width;
    return ["move", (event.clientX - box.left) * scale, (event.clientY - box.top) * scale];
  }

  function listen(type, handle) {
    const keepFromNotebook = (event) => {
      if (handle(event) === false) return;
      event.preventDefault();
      event.stopPropagation();
    };
    image.addEventListener(type, keepFromNotebook, { passive: false });
  }

  listen("pointerdown", (event) => {
    image.focus({ preventScroll: true });
    image.setPointerCapture(event.pointerId);
    send(move(event), [event.button === 0 && !event.shiftKey ? "turn" : "pan"]);
  });
  listen("pointermove", (event) => image.hasPointerCapture(event.pointerId) && send(move(event)));
  listen("lostpointercapture", () => send(["release"]));
  listen("wheel", (event) => send(move(event), ["wheel", -event.deltaY / WHEEL_NOTCH[event.deltaMode]]));
  listen("contextmenu", () => {});
  listen("keydown", (event) => {
    const isPlain = event.key.length === 1 && !event.ctrlKey && !event.metaKey && !event.altKey;
    // Only steps repeat. A key that is held must not fill a folder with pictures.
    if (isPlain && (!event.repeat || ",.".includes(event.key))) send(["key", event.key.codePointAt(0)]);
    return isPlain;
  });

  model.on("msg:custom", onAnswer);
  model.on("change:_picture", showPicture);
  showPicture();
  send(["resize", Math.round(width * density), Math.round(height * density), density]);

  return () => {
    clearTimeout(timer);
    model.off("msg:custom", onAnswer);
    model.off("change:_picture", showPicture);
    URL.revokeObjectURL(image.src);
  };
}

export default { render };
