import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { example, folder, fragment, report, search, sees, visit } from "./support.js";

const lazily = (make) => {
  let made;
  return () => (made ??= make());
};
const recognized = lazily(() => report(example("statistics"), "recognize", "."));
const checked = lazily(() => report(example("grades"), "check", "."));
const located = lazily(() => report(example("median"), "locate", "median.c", "--tests", "tests"));
const repaired = lazily(() => report(example("median"), "repair", "median.c", "--tests", "tests"));
const marked = lazily(() => report(example("class"), "batch", "submissions", "--tests", "tests"));
const catalogue = lazily(() => report(folder({}), "plans", "list"));

const texts = (page, selector) => page.locator(selector).filter({ visible: true }).allTextContents();
const style = (page, selector, name) =>
  page
    .locator(selector)
    .first()
    .evaluate((it, name) => getComputedStyle(it)[name], name);

describe("each report", () => {
  test("recognize leads from an outline to bracketed source, the plan's code and a graph", () =>
    visit(recognized(), async (page) => {
      await page.locator(".step", { hasText: "Finds the largest of" }).last().click();
      await sees(page, "h1", "statistics.c");
      await sees(page, ".label .chosen", "maximum");
      assert.equal(await page.locator(".lane.chosen").count(), 3);
      assert.deepEqual(await texts(page, ".line.chosen .k"), ["while"]);
      await sees(page, "aside .excerpt", "if (items[i] > best) best = items[i];");
      await sees(page, "aside .roles", "best is top");
      assert.match(await page.getByRole("img", { name: "Dependency graph" }).getAttribute("aria-label"), /writes top/);
      await page.locator(".graph .datum", { hasText: "top" }).hover();
      assert.equal(await page.locator(".edge.picked").count(), 2);
    }));

  test("recognize sorts its tables, and has a page for each plan", () =>
    visit(recognized(), async (page) => {
      await page.locator("#files").getByRole("button", { name: "File" }).click();
      assert.deepEqual(await texts(page, "#files .path"), ["main.c", "roster.c", "statistics.c"]);
      await page.locator("#files").getByRole("button", { name: "Loops" }).click();
      assert.deepEqual(await texts(page, "#files .path"), ["statistics.c", "roster.c", "main.c"]);
      await page.locator("#plans").getByRole("link", { name: "bubble-sort" }).click();
      await sees(page, "#view td", "put_in_order");
    }));

  test("check shows the code beside its plan, the input and the edit", () =>
    visit(checked(), async (page) => {
      assert.equal((await texts(page, "#finding-1 u"))[0], "<=");
      await sees(page, "#finding-1 .excerpt", "total += items[i]");
      await sees(page, "#finding-1 .facts", "marks = {");
      assert.deepEqual(await texts(page, "#finding-1 .diff mark"), ["<=", "<"]);
    }));

  test("locate shows evidence, the difference of outputs and heat", () =>
    visit(located(), async (page) => {
      await sees(page, "#chunk-1 .reasons", "fixes all 3 failing tests");
      assert.deepEqual((await texts(page, "#tests tr:has(mark)")).slice(0, 2), ["2−outliers: 0", "2+outliers: 2"]);
      await page.locator("#chunk-2 summary").click();
      await page.locator("#chunk-2 .excerpt").first().waitFor();
      await page.getByRole("link", { name: "line 21 of median.c" }).click();
      await sees(page, "#view .line[data-heat='5']", ">= TOLERANCE");
      assert.equal(await page.locator("#view .line[data-heat='5']").count(), 1);
      await page.getByRole("img", { name: /^Rank 1, .* 3 failing/ }).waitFor();
    }));

  test("repair shows the patch", () =>
    visit(repaired(), async (page) => {
      assert.deepEqual(await texts(page, "#patch-1 mark"), [">=", ">"]);
      await page.locator("#patch-1 a").first().click();
      await sees(page, ".line.here", ">= TOLERANCE");
    }));

  test("batch leads from a bar to its submissions, to one's fault and source, and back", () =>
    visit(marked(), async (page) => {
      await page.locator("#mistakes").getByRole("link", { name: "near miss of maximum" }).click();
      assert.deepEqual(await texts(page, "#submissions .path"), ["ben.c"]);
      await page.locator("#submissions").getByRole("link", { name: "ben.c" }).click();
      await sees(page, ".line[data-heat]", "int best = 0;");
      await page.getByRole("link", { name: "Open in source" }).click();
      await sees(page, ".label", "likely fault");
      await page.getByRole("link", { name: "Results of this submission" }).click();
      await page.keyboard.press("n");
      await sees(page, "h1", "chen.c");
      await page.locator("#contents").getByRole("link", { name: "Submissions" }).click();
      assert.equal((await texts(page, "#submissions .path")).length, 5);
    }));

  test("the catalogue leads from a plan to its relatives", () =>
    visit(catalogue(), async (page) => {
      await page.locator("#overview").getByRole("link", { name: "mean", exact: true }).click();
      await page.locator("#view .facts").getByRole("link", { name: "sum", exact: true }).click();
      await sees(page, "#view .excerpt", "total += items[i]");
      await sees(page, "#view .tag", "known bug");
      await sees(page, "#contents [aria-current=page]", "sum");
    }));

  test("fits a narrow screen", async () => {
    const places = [
      recognized(),
      checked(),
      located(),
      repaired(),
      marked(),
      catalogue(),
      `${marked()}#page=submission/ben.c`,
    ];
    for (const address of [...places, `${located()}#file=median.c&line=21&mark=0`]) {
      const fits = async (page) => {
        assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 375, await page.title());
        assert(await page.locator("#contents").isHidden());
        await page.getByRole("button", { name: "Contents" }).click();
        await page.getByRole("link", { name: "Overview" }).click();
        assert(await page.locator("#contents").isHidden());
      };
      await visit(address, fits, { viewport: { width: 375, height: 700 } });
    }
  });

  test("has its results without scripts", () =>
    visit(repaired(), (page) => sees(page, "#patch-1 .diff", "> TOLERANCE"), { javaScriptEnabled: false }));
});

describe("getting about", () => {
  test("search finds functions, plans, tests and code", () =>
    visit(located(), async (page) => {
      await search(page, "count_outliers");
      await page.getByRole("option").filter({ hasText: "Function" }).click();
      assert.equal(await fragment(page), "#file=median.c&line=18");

      await search(page, 'PUTS("no');
      await page.keyboard.press("Enter");
      await sees(page, ".line.here", 'puts("no readings");');

      await search(page, "warm-edge");
      await page.keyboard.press("ArrowDown");
      await page.keyboard.press("ArrowUp");
      await page.keyboard.press("Enter");
      await sees(page, "details[open]:has(summary:focus)", "warm-edge");

      await search(page, "no such thing");
      await sees(page, "#tally", "Nothing found");
    }));

  test("keys step through results, chunks and files", () =>
    visit(recognized(), async (page) => {
      for (const key of ["j", "j", "k"]) await page.keyboard.press(key);
      assert.equal(await style(page, ".step:focus", "outlineStyle"), "solid");
      await page.keyboard.press("Enter");
      assert.match(await fragment(page), /^#file=main\.c&line=\d+&mark=0$/);
      await page.keyboard.press("n");
      await sees(page, "h1", "roster.c");
      for (const key of ["j", "j"]) await page.keyboard.press(key);
      await sees(page, "a:focus", "list-search");
      await page.keyboard.press("Escape");
      await sees(page, "aside h2", "3 chunks");
      await page.keyboard.press("o");
      await sees(page, "h1", "8 functions");
    }));

  test("help says what the keys are, and can turn them off", () =>
    visit(recognized(), async (page) => {
      await page.keyboard.press("?");
      await sees(page, "dialog", "Light or dark theme");
      await page.getByLabel("Use single keys").uncheck();
      await page.keyboard.press("Escape");
      await page.keyboard.press("/");
      assert.equal(await page.locator("dialog[open]").count(), 0);
    }));

  test("the theme follows the system until it is chosen, and is then kept", async () => {
    const [light, dark] = ["rgb(255, 255, 255)", "rgb(21, 24, 29)"];
    const switches = async (page) => {
      const paper = () => style(page, "body", "backgroundColor");
      assert.equal(await paper(), dark);
      await page.keyboard.press("t");
      assert.equal(await paper(), light);
      await page.reload();
      assert.equal(await paper(), light);
      await page.getByRole("button", { name: "Dark theme", pressed: false }).click();
      assert.equal(await paper(), dark);
      await page.emulateMedia({ media: "print" });
      assert.equal(await paper(), light);
    };
    await visit(checked(), switches, { colorScheme: "dark" });
  });

  test("a link opens its place, and going back returns to where the page was scrolled", () =>
    visit(`${located()}#statements`, async (page) => {
      const top = await page.evaluate(() => scrollY);
      assert(top > 0);
      await page.locator("#statements a").first().click();
      await sees(page, ".line.here", "TOLERANCE");
      await page.goBack();
      await sees(page, "h1", "3 of 10 tests fail");
      assert.equal(await page.evaluate(() => scrollY), top);
      for (const wrong of ["#file=gone.c", "#page=%"]) {
        await page.goto(located() + wrong);
        await sees(page, "h1", "Not in this report");
      }
      await page.goto(`${located()}#file=median.c&line=9999&mark=x`);
      await sees(page, "h1", "median.c");
    }));

  test("a long file is drawn only where it is looked at, and whole on paper", () => {
    const source = Array.from({ length: 3000 }, (_, at) => `int f${at + 1}(int x) { return x; }\n`).join("");
    return visit(
      `${report(folder({ "long.c": source }), "recognize", "long.c")}#file=long.c&line=1500`,
      async (page) => {
        const { y } = await page.locator(".line.here", { hasText: "f1500(" }).boundingBox();
        assert(y > 80 && y < 800);
        await page.keyboard.press("End");
        await sees(page, ".line", "f3000(");
        assert((await page.locator(".line").count()) < 2900);
        await page.evaluate(() => dispatchEvent(new Event("beforeprint")));
        assert.equal(await page.locator(".line").count(), 3000);
      },
    );
  });
});

describe("markup stays text", () => {
  const MARKUP = "</script></template><img src=x onerror=alert(1)><!--<script>";
  const NAME = `<img src=x onerror=alert(1)> "a&b" #1+%20<!--.c`;
  const program = `#include <stdio.h>
/* ${MARKUP} */
int main(void) {
    int a[9] = {0}, n, sum = 0;
    char input[99];
    if (scanf("%d %d %98s", &n, &a[1], input) != 3) return 1;
    for (int i = 0; i <= n; i++) sum += a[i]; // ${MARKUP}
    printf("${MARKUP} %d\\n", sum);
    return 0;
}
`;
  const files = {
    [`class/${NAME}`]: program,
    "class/<b>broken.c": `#error ${MARKUP}\n`,
    "tests/<img src=x>.in": `1 5 ${MARKUP}`,
    "tests/<img src=x>.out": `${MARKUP} 0\n`,
    "tests/zero.in": "2 5 x",
    "tests/zero.out": `${MARKUP} 5\n`,
    "own/odd.plan.c": `/*---\nsummary = "${MARKUP}"\nfamily = "<img src=x>"\n---*/\nint plan(int a) { return a * a * 7 + a; }\n`,
  };
  const isInert = async (page) => assert.equal(await page.locator("img, main script").count(), 0);

  const showsSource = async (page) => {
    await isInert(page);
    await search(page, "onerror");
    await isInert(page);
    await page.getByRole("option").filter({ hasText: /^File/ }).click();
    await page.reload();
    assert.deepEqual(await texts(page, "h1"), [`class/${NAME}`]);
    assert.equal(`${(await texts(page, ".source > div .line > code")).join("\n")}\n`, program);
    await page.keyboard.press("j");
    await page.locator("aside .graph").waitFor();
    await isInert(page);
  };

  test("in source and a file's name", () => visit(report(folder(files), "recognize", `class/${NAME}`), showsSource));

  test("in a finding and its edit", () => {
    const source = `int f(int *a, int n) {\n    int s = 0;\n    for (int i = 0; i <= n; i++) s += a[i]; // ${MARKUP}\n    return s;\n}\n`;
    return visit(report(folder({ [NAME]: source }), "check", "."), async (page) => {
      await sees(page, ".diff .new", MARKUP);
      await sees(page, ".excerpt .caption", NAME);
      await isInert(page);
    });
  });

  test("in tests' names, input and output, and in a patch", () =>
    visit(report(folder(files), "repair", `class/${NAME}`, "--tests", "tests"), async (page) => {
      assert.deepEqual(await texts(page, "#tests summary b"), ["<img src=x>"]);
      assert.deepEqual(await texts(page, "#tests pre"), [`1 5 ${MARKUP}`]);
      assert.deepEqual(await texts(page, "#tests td:last-child"), [`${MARKUP} 0`, `${MARKUP} 5`]);
      await sees(page, "#patch-1 .diff .caption", NAME);
      await sees(page, "#patch-1 .diff", MARKUP);
      await showsSource(page);
    }));

  test("in submissions' names and a compiler's messages", () =>
    visit(report(folder(files), "batch", "class", "--tests", "tests"), async (page) => {
      await page.locator("#contents").getByRole("link", { name: "<b>broken.c" }).click();
      await sees(page, "#view pre", MARKUP);
      await page.keyboard.press("n");
      assert.deepEqual(await texts(page, "h1"), [NAME]);
      await sees(page, "#view .diff", MARKUP);
      await showsSource(page);
    }));

  test("in a plan's header", () =>
    visit(report(folder(files), "plans", "show", "odd", "--library", "own"), async (page) => {
      assert.deepEqual(await texts(page, ".lead"), [MARKUP]);
      await isInert(page);
    }));

  test("and the page could fetch nothing even if it tried", () =>
    visit(checked(), async (page, problems) => {
      const refusal = page.waitForEvent("console", (it) => it.text().includes("Content Security Policy"));
      await assert.rejects(page.evaluate(() => fetch("data:,x")));
      await refusal;
      await page.close();
      problems.length = 0;
    }));
});
