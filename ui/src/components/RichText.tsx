import { lazy, memo, Suspense } from "react";

const Markdown = lazy(() => import("./Markdown"));

export const RichText = memo(function RichText({ text }: { text: string }) {
  return (
    <Suspense fallback={<p>{text}</p>}>
      <Markdown text={text} />
    </Suspense>
  );
});
