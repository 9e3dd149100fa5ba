// Searching, rounding and writing numbers.

export const clamp = (value, low, high) => Math.min(Math.max(value, low), high);

/** Return the index of the last of some sorted times that is not after `time`, or -1. */
export function lastAt(times, time) {
  let [low, high] = [0, times.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (times[middle] <= time) low = middle + 1;
    else high = middle;
  }
  return low - 1;
}

/** Return the first of 1, 2, 5, 10, ... times a power of ten that is at least `least`. */
export function roundStep(least) {
  const power = 10 ** Math.floor(Math.log10(least));
  return power * [1, 2, 5, 10].find((multiple) => multiple * power >= least * 0.999);
}

export function written(value) {
  const size = Math.abs(value);
  const text = size >= 1e5 ? value.toExponential(0) : value.toFixed(size >= 100 ? 0 : 2);
  return text.replace(/^-(?=[0.]*$)/, "").replace("-", "−");
}

export function lasting(seconds) {
  if (seconds < 100) return `${seconds.toFixed(seconds < 1 ? 2 : 1)} s`;
  return seconds < 6000 ? `${(seconds / 60).toFixed(1)} min` : `${(seconds / 3600).toFixed(1)} h`;
}
