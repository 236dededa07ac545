// The demo's picture: a bar chart, drawn here so that the package ships no binary file.
import { crc32, deflateSync } from 'node:zlib';

type Colour = [red: number, green: number, blue: number];

const [WIDTH, HEIGHT] = [960, 400];
const BARS = [70, 105, 130, 185, 225, 300];
const [LEFT, STEP, BAR_WIDTH, BASELINE, CORNER] = [145, 118, 80, 350, 14];

const mix = (from: Colour, to: Colour, share: number) =>
  from.map((value, channel) => value + ((to[channel] as number) - value) * share) as Colour;

function colourAt(x: number, y: number): Colour {
  const sky = mix([18, 74, 62], [36, 124, 102], y / HEIGHT);
  const background = y % 75 < 2 && y > 2 ? mix(sky, [255, 255, 255], 0.08) : sky;
  const bar = Math.floor((x - LEFT) / STEP);
  const height = BARS[bar];
  if (height === undefined || y > BASELINE) return background;
  // The distance to the bar's rounded outline says how much of this pixel it covers.
  const across = Math.abs(x - LEFT - bar * STEP - BAR_WIDTH / 2) - (BAR_WIDTH / 2 - CORNER);
  const above = BASELINE - height + CORNER - y;
  const covered = Math.min(1, Math.max(0, CORNER - Math.hypot(Math.max(across, 0), Math.max(above, 0))));
  return mix(background, bar === BARS.length - 1 ? [250, 204, 108] : [150, 220, 194], covered);
}

function chunk(type: string, data: Buffer): Buffer {
  const framed = Buffer.concat([Buffer.alloc(4), Buffer.from(type), data, Buffer.alloc(4)]);
  framed.writeUInt32BE(data.length);
  framed.writeUInt32BE(crc32(framed.subarray(4, -4)), framed.length - 4);
  return framed;
}

export function chartPng(): Buffer {
  // Each row starts with its filter type, which is 0.
  const rowBytes = 1 + 3 * WIDTH;
  const pixels = Buffer.alloc(HEIGHT * rowBytes);
  for (let y = 0; y < HEIGHT; y++) for (let x = 0; x < WIDTH; x++) pixels.set(colourAt(x, y), y * rowBytes + 1 + 3 * x);

  // After the size: 8 bits a channel, RGB, and no interlacing.
  const header = Buffer.from([0, 0, 0, 0, 0, 0, 0, 0, 8, 2, 0, 0, 0]);
  header.writeUInt32BE(WIDTH);
  header.writeUInt32BE(HEIGHT, 4);
  return Buffer.concat([
    Buffer.from('\x89PNG\r\n\x1a\n', 'latin1'),
    chunk('IHDR', header),
    chunk('IDAT', deflateSync(pixels)),
    chunk('IEND', Buffer.alloc(0)),
  ]);
}
