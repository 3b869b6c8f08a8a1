import { useRef, useState } from "preact/hooks";
import { mount } from "../lib/mount";

function Code({ code }: { code: string }) {
  const [copied, setCopied] = useState("");
  const box = useRef<HTMLPreElement>(null);
  function copy() {
    // Pages served without HTTPS have no clipboard. Selecting the code leaves one key to press.
    if (navigator.clipboard) navigator.clipboard.writeText(code).then(() => setCopied(code));
    else if (box.current) getSelection()?.selectAllChildren(box.current);
  }
  return (
    <div class="tp-card tp-listing">
      <pre ref={box}>{code}</pre>
      <span class="tp-grow" />
      {document.body.dataset.topprivInserts && (
        <button
          type="button"
          onClick={({ currentTarget }) =>
            currentTarget.dispatchEvent(new CustomEvent("toppriv-insert", { detail: code, bubbles: true }))
          }
        >
          Insert as cell
        </button>
      )}
      <button type="button" onClick={copy}>
        {copied === code ? "Copied" : "Copy"}
      </button>
    </div>
  );
}

export default mount("code", Code);
