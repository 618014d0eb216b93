// The inspector is the viewer on a page of its own.

import { find } from "../common/dom.js";
import { keepFresh } from "../common/session.js";
import { refreshViewer } from "../viewer/viewer.js";

keepFresh(async () => {
  await refreshViewer();
  find("#status", HTMLElement).textContent = "";
});
