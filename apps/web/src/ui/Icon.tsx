/** Line icons, on a grid of 24. They are decoration: whatever holds one has a name of its own. */

const FACE = "M12 2a10 10 0 100 20 10 10 0 000-20zM9 8.5v1M15 8.5v1";

const PATHS = {
  back: "M15 5l-7 7 7 7",
  close: "M6 6l12 12M18 6L6 18",
  sound: "M4 9v6h4l5 4V5L8 9zM16 9a4 4 0 010 6M18.5 6a8 8 0 010 12",
  muted: "M4 9v6h4l5 4V5L8 9zM17 9.5l5 5M22 9.5l-5 5",
  chat: "M4 5h16v11H11l-4 4v-4H4z",
  flag: "M6 21V4M6 5h12l-3 4 3 4H6",
  coin: "M12 3a9 9 0 100 18 9 9 0 000-18zM12 8a4 4 0 100 8 4 4 0 000-8z",
  crown: "M4 18h16l1-11-5 4-4-6-4 6-5-4z",
  question:
    "M12 2.5a9.5 9.5 0 100 19 9.5 9.5 0 000-19zM9.3 9.5a2.7 2.7 0 114 2.4c-.9.5-1.3 1-1.3 1.8M12 17v.1",
  minus: "M6 12h12",
  plus: "M6 12h12M12 6v12",
  bot: "M5 9h14v10H5zM12 9V5M9.5 13v2M14.5 13v2",
  person: "M12 4a4 4 0 100 8 4 4 0 000-8zM5 20a7 6 0 0114 0",
  cards: "M10 4h10v14H10zM7 7l-4 1 3.5 13L14 19.5",
  trophy: "M8 4h8v6a4 4 0 01-8 0zM8 6H4v1a4 4 0 004 4M16 6h4v1a4 4 0 01-4 4M12 14v6M8 20h8",
  podium: "M3 20v-8h6M9 20V5h6v15M15 15h6v5H3",
  eye: "M2 12s4-7 10-7 10 7 10 7-4 7-10 7S2 12 2 12zM12 9.5a2.5 2.5 0 100 5 2.5 2.5 0 000-5z",
  people:
    "M9 5a3.5 3.5 0 100 7 3.5 3.5 0 000-7zM3 20a6 5 0 0112 0M16 5a3.6 3.6 0 010 7M18 15.5a5 5 0 013 4.5",
  clock: "M12 3a9 9 0 100 18 9 9 0 000-18zM12 7v5l3 2",
  bell: "M4 17h16l-2-3v-4a6 6 0 00-12 0v4zM10 20.5h4",
  menu: "M4 7h16M4 12h16M4 17h16",
  next: "M9 5l7 7-7 7",
  send: "M4 4l17 8-17 8 3-8zM7 12h6",
  star: "M12 3l2.7 6 6.3.7-4.7 4.3 1.3 6.5-5.6-3.3-5.6 3.3L7.7 14 3 9.7 9.3 9z",
  smile: `${FACE}M8 14a4.5 4.5 0 008 0`,
  laugh: `${FACE}M7.5 13h9a4.5 4.5 0 01-9 0z`,
  surprise: `${FACE}M12 13.5a2 2 0 100 4 2 2 0 000-4z`,
  sad: `${FACE}M8.5 16.5a4.5 4.5 0 017 0`,
};

export type IconName = keyof typeof PATHS;

export function Icon({ name }: { name: IconName }) {
  return (
    <svg class="icon" viewBox="0 0 24 24" aria-hidden="true">
      <path d={PATHS[name]} />
    </svg>
  );
}
