"use strict";
// The list's view comes as this page's query. Each link to the list or to another rule hands it on.
const view = new URLSearchParams(location.search).toString();
if (view) {
  for (const link of document.links) {
    const address = link.getAttribute("href");
    if (address === "../index.html") link.setAttribute("href", `${address}#${view}`);
    else if (/^[\w-]+\.html$/.test(address)) link.setAttribute("href", `${address}?${view}`);
  }
}
