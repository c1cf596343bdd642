// Runs alone in a sandboxed frame. It starts the worker, and passes on the page's messages.
//
// A busy worker gets no messages, and a file can have no shared memory. But a worker can see at any time that an
// address no longer loads. So each message names a bell, the address of an empty script, which is revoked to say
// that commands are waiting. Under a file, Chromium lets a worker load such an address only in a sandbox.

addEventListener("message", ({ data: source, ports: [fromPage, toPage] }) => {
  const address = (/** @type {BlobPart} */ script) => URL.createObjectURL(new Blob([script], { type: "text/javascript" }));
  const worker = new Worker(address(source));
  let bell = address(";");
  worker.onerror = ({ message }) => fromPage.postMessage({ fault: message ?? "The worker did not start." });
  worker.postMessage({ bell }, [toPage]);
  fromPage.onmessage = ({ data }) => {
    if (data.interrupts) {
      URL.revokeObjectURL(bell);
      bell = address(";");
    }
    worker.postMessage({ ...data, bell });
  };
}, { once: true });
