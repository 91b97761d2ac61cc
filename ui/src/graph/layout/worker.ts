import { arrange } from "./arrange";
import type { Structure } from "./shapes";

self.onmessage = ({ data }: MessageEvent<Structure>) => {
  for (const layout of arrange(data)) self.postMessage(layout);
};
