"""`lsviz`, with a first script that notes the page's errors. WebKit's driver cannot report them."""

from lsviz.cli import main
from lsviz.ui.server import first_page

_WATCH = """<script>{
  // Kept across a reload.
  const note = what => (sessionStorage.errors = `${sessionStorage.errors ?? ""}${what}\\n`);
  const failed = ({ message, target }) => note(message ?? `${target.src ?? target.href} did not load`);
  addEventListener("error", failed, true);
  addEventListener("unhandledrejection", ({ reason }) => note(reason));
  // Streamlit catches what a component throws, and only logs it.
  console.error = (...words) => note(words.join(" "));
}</script>"""

if __name__ == "__main__":
    page = first_page.html().replace("<head>", f"<head>{_WATCH}")
    assert _WATCH in page
    first_page.html = lambda: page
    main()
