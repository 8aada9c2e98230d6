// The page is whole without this. A served copy may be saved, and any copy printed.
const source = `<!doctype html>\n${document.documentElement.outerHTML}`;
const buttons = document.querySelector(".buttons");
const [save, print] = buttons?.children ?? [];
buttons?.removeAttribute("hidden");
print?.addEventListener("click", () => window.print());
save?.addEventListener("click", () => {
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob([source], { type: "text/html" }));
  link.download = `${document.title}.html`;
  link.click();
});
