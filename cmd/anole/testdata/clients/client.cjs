// Follows plan.json with the official TypeScript client. Usage: client.cjs ERA URL | ERA COMMAND...
const assert = require("node:assert/strict");
const { Client, StreamableHTTPClientTransport } = require("@modelcontextprotocol/client");
const { StdioClientTransport } = require("@modelcontextprotocol/client/stdio");
const plan = require("./plan.json");

async function main(era, server, ...args) {
  const mode = era === "legacy" ? era : { pin: era };
  const client = new Client({ name: "test", version: "1" }, { versionNegotiation: { mode } });
  await client.connect(
    args.length > 0
      ? new StdioClientTransport({ command: server, args, env: process.env })
      : new StreamableHTTPClientTransport(new URL(server)),
  );
  assert.equal(client.getNegotiatedProtocolVersion() === era, era !== "legacy");
  assert.match(client.getInstructions(), /Call search/);

  const listed = (await client.listTools()).tools.map((tool) => tool.name);
  assert.deepEqual(listed.sort(), plan.tools.map((step) => step[0]).sort());
  for (const [name, args, expected] of plan.tools) {
    const result = await client.callTool({ name, arguments: args });
    const text = result.content[0].text;
    assert.ok(!result.isError && text.includes(expected), `${name}: ${text}`);
    if (name === "multimodal_search") assert.equal(result.content[1].type, "image");
    else assert.deepEqual(JSON.parse(text), result.structuredContent);
  }

  assert.equal((await client.listResources()).resources.length, 2);
  assert.equal((await client.listResourceTemplates()).resourceTemplates.length, 1);
  for (const [uri, expected] of plan.resources) {
    assert.ok((await client.readResource({ uri })).contents[0].text.includes(expected), uri);
  }

  assert.equal((await client.listPrompts()).prompts.length, plan.prompts.length);
  for (const [name, args, expected] of plan.prompts) {
    assert.ok((await client.getPrompt({ name, arguments: args })).messages[0].content.text.includes(expected), name);
  }
  await client.close();
}

main(...process.argv.slice(2)).catch((error) => {
  console.error(error);
  process.exit(1);
});
