// Streamlit adds a history entry for each change of query. Only a change of page deserves one.
// Each entry is marked with the identifier of the link that it descends from. A reload or Back loads the
// page on a marked entry; an unmarked one is a link that has just been opened.
if (!history.glassMine) {
  const linkId = history.state?.linkId ?? crypto.getRandomValues(new Uint32Array(2)).join("-");
  history.glassMine = { linkId };

  const push = history.pushState.bind(history);
  const replace = history.replaceState.bind(history);
  history.replaceState = (state, unused, url) => replace({ ...state, linkId }, unused, url);
  history.pushState = (state, unused, url) => {
    const isSamePage = new URL(url, location.href).pathname === location.pathname;
    (isSamePage ? replace : push)({ ...state, linkId }, unused, url);
  };
  history.replaceState(history.state, "");
}
