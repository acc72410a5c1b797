// On a phone the navigation is in the sidebar, which covers the page. Streamlit leaves it open after a choice.
if (!window.hasGlassMinePhoneMenu) {
  window.hasGlassMinePhoneMenu = true;
  const COLLAPSE_BUTTON = '[data-testid="stSidebarCollapseButton"] button';
  const isOpen = () => !document.querySelector('[data-testid="stExpandSidebarButton"]');
  const closeMenu = (event) => {
    if (event.target.closest?.('[data-testid="stSidebarNavLink"]'))
      setTimeout(() => isOpen() && document.querySelector(COLLAPSE_BUTTON)?.click());
  };
  window.addEventListener("click", closeMenu, true);
}
