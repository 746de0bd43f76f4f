// Makes reports with the real binary, and opens them in Chromium. A test fails on any console message or request.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { after } from "node:test";
import { fileURLToPath, pathToFileURL } from "node:url";
import { chromium } from "playwright-core";

const repository = fileURLToPath(new URL("../..", import.meta.url));
const binary = process.env.PLANSIGHT ?? path.join(repository, "target/debug/plansight");
const scratch = fs.mkdtempSync(path.join(os.tmpdir(), "plansight-browser-"));

const onPath = process.env.PATH.split(path.delimiter).map((it) => path.join(it, "chromium"));
const executablePath = process.env.CHROMIUM ?? onPath.find((it) => fs.existsSync(it));
assert(executablePath, "chromium is not on PATH; install it, or name it in $CHROMIUM");

const browser = await chromium.launch({
  executablePath,
  // As root it does not start with its sandbox.
  chromiumSandbox: process.getuid?.() !== 0,
  args: [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
  ],
});

after(async () => {
  await browser.close();
  fs.rmSync(scratch, { recursive: true });
});

/** A new folder that holds these files, by their paths. */
export function folder(files) {
  const root = fs.mkdtempSync(path.join(scratch, "work-"));
  for (const [name, text] of Object.entries(files)) {
    fs.mkdirSync(path.dirname(path.join(root, name)), { recursive: true });
    fs.writeFileSync(path.join(root, name), text);
  }
  return root;
}

/** A copy of one of the folders in `examples`. */
export function example(name) {
  const root = folder({});
  fs.cpSync(path.join(repository, "examples", name), root, { recursive: true });
  return root;
}

/** Runs a command in a folder, and gives the address of its report. */
export function report(cwd, ...words) {
  const env = {
    PLANSIGHT_CACHE: path.join(scratch, "cache"),
    ...process.env,
    PLANSIGHT_PLANS: path.join(scratch, "plans"),
  };
  const run = spawnSync(binary, [words[0], "--format", "html", ...words.slice(1)], { cwd, env, maxBuffer: 1 << 28 });
  assert(run.status === 0 || run.status === 1, `${words.join(" ")}: ${run.error ?? run.stderr}`);
  const file = path.join(folder({}), "report.html");
  fs.writeFileSync(file, run.stdout);
  return pathToFileURL(file).href;
}

/** Opens an address, and lets `use` drive the page. */
export async function visit(address, use, options = {}) {
  const context = await browser.newContext({ viewport: { width: 1400, height: 900 }, ...options });
  context.setDefaultTimeout(20_000);
  const [page, problems] = [await context.newPage(), []];
  page.on("console", (it) => problems.push(it.text()));
  page.on("pageerror", (it) => problems.push(it.stack));
  page.on("request", (it) => it.isNavigationRequest() || problems.push(`a request for ${it.url()}`));
  try {
    await page.goto(address);
    await use(page, problems);
  } finally {
    await context.close();
  }
  assert.deepEqual(problems, []);
}

/** Waits until something that can be seen has this text. */
export const sees = (page, selector, text) =>
  page.locator(selector).filter({ hasText: text, visible: true }).first().waitFor();

export const fragment = (page) => page.evaluate(() => location.hash);

export async function search(page, query) {
  await page.keyboard.press("/");
  await page.getByRole("combobox").fill(query);
}
