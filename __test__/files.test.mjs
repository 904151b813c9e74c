// Task files and `/todos edit`, in the real Pi. The rules of reading and writing are tested in the core.
import assert from "node:assert/strict";
import fs from "node:fs";
import { test } from "node:test";
import { call, todo } from "./support/model.mjs";
import { fixture, print, resume, startRpc } from "./support/pi.mjs";
import { done, outline, SET, shown, taskIn, WITH_CONTROLS } from "./support/plans.mjs";
import { KEYS, startTui } from "./support/tui.mjs";

const SPEC = fs.readFileSync(fixture("task-files", "spec-kit.md"), "utf8");

test("import and finish a task: one byte differs, and the link and the mode stay", async (t) => {
  const saved = Buffer.from(`\ufeff${SPEC.replaceAll("\n", "\r\n")}`, "utf16le");
  const pi = await startRpc(t, { files: { "work/specs/tasks.md": saved } });
  const file = pi.at("work/specs/tasks.md");
  fs.chmodSync(file, 0o640);
  fs.symlinkSync(file, pi.at("work/TODO.md"));
  assert.match(await pi.command("/todos import"), /\d+ tasks/);
  assert.match(await pi.command("/todos import specs/tasks.md"), /^No change/);
  await pi.prompt([done(Number((await pi.command("/todos")).match(/○ #(\d+)/)[1]))]);
  const written = fs.readFileSync(file);
  assert.deepEqual([written.length, written.filter((byte, at) => byte !== saved[at]).length], [saved.length, 1]);
  assert.ok(fs.lstatSync(pi.at("work/TODO.md")).isSymbolicLink());
  assert.equal(fs.statSync(file).mode & 0o777, 0o640);
});

const NESTED = `# Garden

## Beds

- [ ] 1. Prepare the bed
  - [ ] 1.1 Dig
    Two spades deep.\x20\x20
  - [ ] 1.2 Rake
  - [ ]* 1.3 Label the rows
- [ ] 2. Sow

<!-- Keep this. -->`.replaceAll("\n", "\r\n");

test("a job that is killed goes on from its file, which was edited by hand meanwhile", async () => {
  const job = ["/todos import tasks.md", "/todos run"];
  const options = { extensions: WITH_CONTROLS, files: { "work/tasks.md": NESTED } };
  const killed = await print(job, [done(2), done(3), call("die")], options);
  const file = killed.at("work/tasks.md");
  const ticked = NESTED.replace("[ ] 1.1", "[x] 1.1").replace("[ ] 1.2", "[x] 1.2");
  assert.deepEqual([killed.code, fs.readFileSync(file, "utf8")], [null, ticked]);

  const edited = ticked.replace("1.1 Dig", "1.1 Dig (a1b2c3d)").replace("2. Sow", "2. Sow peas\r\n  * [ ] Water them");
  fs.writeFileSync(file, edited);
  const again = await print(job, [done(1), done(6), done(5)], { extensions: WITH_CONTROLS, dir: killed.dir });
  assert.equal(again.code, 0, again.stderr);
  assert.equal(fs.readFileSync(file, "utf8"), edited.replaceAll("[ ] ", "[x] "));
});

test("the model's own tick stands, but is cleared where a check was due", async (t) => {
  const text = "- [ ] Dig\n  Check: `true`\n- [ ] Rake\n";
  const pi = await startRpc(t, { files: { "work/TODO.md": text } });
  await pi.command("/todos import --checks");
  await pi.prompt([call("write", { path: "TODO.md", content: text.replaceAll("[ ]", "[x]") })]);
  assert.equal(fs.readFileSync(pi.at("work/TODO.md"), "utf8"), text.replace("[ ] Rake", "[x] Rake"));
  assert.match(JSON.stringify(pi.requests.at(-1).messages.at(-1)), /#1.*todo/);
  assert.equal(await shown(pi), "○ Dig, ✓ Rake");
});

test("/tree, a fork, a carry and a resume take the file's ticks and clear none", async (t) => {
  const pi = await startRpc(t, { extensions: WITH_CONTROLS, files: { "work/TODO.md": "- [ ] Dig\n- [ ] Rake\n" } });
  const file = pi.at("work/TODO.md");
  const expectDug = async (session) =>
    assert.deepEqual(
      [await shown(session), fs.readFileSync(file, "utf8")],
      ["✓ Dig, ○ Rake", "- [x] Dig\n- [ ] Rake\n"],
    );
  await pi.command("/todos import");
  await pi.prompt();
  const early = pi.entries().at(-1).id;
  await pi.prompt([done(1)]);
  const { messages } = await pi.send({ type: "get_fork_messages" });
  await pi.command(`/go ${early}`);
  await expectDug(pi);
  await pi.send({ type: "fork", entryId: messages[1].entryId });
  await expectDug(pi);
  await pi.stop();
  await expectDug(await resume(t, pi));

  fs.appendFileSync(file, "- [ ] Sow\n");
  await print(["/todos carry", "/todos done 3"], [], { dir: pi.dir });
  assert.equal(fs.readFileSync(file, "utf8"), "- [x] Dig\n- [ ] Rake\n- [x] Sow\n");
});

test("a file's check is kept only when the person has seen it and agrees", async (t) => {
  const files = { "work/TODO.md": "- [ ] Dig\n  Check: `make hole`\n" };
  for (const agrees of [false, true]) {
    const pi = await startRpc(t, { files });
    await pi.command("/todos import", agrees);
    assert.match(pi.events.find((event) => event.method === "confirm").message, /make hole/);
    await pi.prompt();
    assert.equal(taskIn(pi, 1).check, agrees ? "make hole" : undefined);
  }
  const unasked = await print(["/todos import", "Go."], [], { files });
  assert.match(unasked.stderr, /--checks.*--no-checks/);
  assert.deepEqual([unasked.code, outline(unasked.entries())], [1, []]);
});

test("an edit applies over the model's changes, comes back when it cannot, and is undone as one", async (t) => {
  const pi = await startRpc(t);
  await pi.prompt([SET]);
  const typed = "## Garden\n- [ ] #3 Water well\n- [/] #1 Dig\n- [ ] Rake\n- [ ] #77 Sow\n";
  await pi.command(
    "/todos edit",
    () => pi.prompt([done(1), todo({ action: "create", subject: "Mulch" })]).then(() => typed),
    ({ title, prefill }) => {
      assert.match(title, /#77/);
      assert.equal(prefill, typed);
      return prefill.replace("#77 ", "");
    },
  );
  assert.deepEqual(
    outline(pi.entries()).filter((row) => !row.endsWith("deleted")),
    ["Water well / pending", "Dig / completed", "Rake / pending", "Sow / pending", "Mulch / pending"].map(
      (row) => `Garden / ${row}`,
    ),
  );
  await pi.command("/todos undo");
  assert.equal(await shown(pi), "✓ Dig, ○ Plant, ○ Water, ○ Mulch");
});

test("Pi's own key takes the plan to $EDITOR", async (t) => {
  const files = { "editor.mjs": 'import fs from "fs"; fs.appendFileSync(process.argv[2], "\\n- [ ] Rake\\n");' };
  const pi = await startTui(t, { files, env: { EDITOR: `${process.execPath} ../editor.mjs` } });
  await pi.prompt([SET]);
  await pi.type("/todos edit");
  await pi.sees(/- \[\/\] #1 Dig/);
  await pi.press(KEYS.ctrlG);
  await pi.sees(/- \[ \] Rake/);
  await pi.press(KEYS.enter);
  await pi.sees(/Todos \(0\/4\)(.*\n)+.*#4 Rake/);
});

for (const mode of ["fullscreen", "regular"]) {
  test(`${mode}: in a short terminal, every command is on screen before it is agreed to`, async (t) => {
    const commands = [...Array.from({ length: 9 }, (_, at) => `make t${at}`), `echo ${"long ".repeat(90)}end`];
    const file = commands.map((command, at) => `- [ ] Task ${at}\n  Check: \`${command}\`\n`).join("");
    const pi = await startTui(t, { cols: 60, rows: 20, args: ["--tui-mode", mode], files: { "work/TODO.md": file } });
    await pi.type("/todos add Something for the widget");
    await pi.type("/todos import");
    const pages = Number((await pi.sees(/\(1\s+of\s+\d+\)/)).match(/\(1\s+of\s+(\d+)\)/)[1]);
    let seen = "";
    for (let page = 1; page <= pages; page++) {
      seen += await pi.sees(new RegExp(`TODO.md has shell.*\\(${page}\\s+of.*Yes.*No.*select`, "s"));
      await pi.press(KEYS.enter);
    }
    await pi.sees(/Kept 10\s+checks/);
    for (const command of commands.slice(0, -1)) assert.ok(seen.includes(`$ ${command}`), command);
    assert.equal(seen.match(/\blong\b/g).length, 90);
  });
}
