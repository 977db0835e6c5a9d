/** Line icons, on a grid of 24. They are decoration: whatever holds one has a name of its own. */

const PATHS = {
  back: "M15 5l-7 7 7 7",
  close: "M6 6l12 12M18 6L6 18",
  sound: "M4 9v6h4l5 4V5L8 9zM16 9a4 4 0 010 6M18.5 6a8 8 0 010 12",
  muted: "M4 9v6h4l5 4V5L8 9zM17 9.5l5 5M22 9.5l-5 5",
  chat: "M4 5h16v11H11l-4 4v-4H4z",
  flag: "M6 21V4M6 5h12l-3 4 3 4H6",
  coin: "M12 3a9 9 0 100 18 9 9 0 000-18zM12 8a4 4 0 100 8 4 4 0 000-8z",
  crown: "M4 18h16l1-11-5 4-4-6-4 6-5-4z",
  minus: "M6 12h12",
  plus: "M6 12h12M12 6v12",
  bot: "M5 9h14v10H5zM12 9V5M9.5 13v2M14.5 13v2",
  person: "M12 4a4 4 0 100 8 4 4 0 000-8zM5 20a7 6 0 0114 0",
};

export function Icon({ name }: { name: keyof typeof PATHS }) {
  return (
    <svg class="icon" viewBox="0 0 24 24" aria-hidden="true">
      <path d={PATHS[name]} />
    </svg>
  );
}
