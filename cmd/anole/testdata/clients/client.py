"""Follows plan.json with the official client. Usage: client.py ERA URL | ERA COMMAND..."""

import asyncio
import json
import os
import sys
from pathlib import Path

from mcp import Client, StdioServerParameters

PLAN = json.loads(Path(__file__).with_name("plan.json").read_text())


async def main(era, server, *args):
    if args:
        server = StdioServerParameters(
            command=server, args=list(args), env=dict(os.environ)
        )
    async with Client(server, mode=era) as client:
        listed = {tool.name for tool in (await client.list_tools()).tools}
        assert listed == {step[0] for step in PLAN["tools"]}, listed
        steps = []

        async def on_progress(progress, _total, _message):
            steps.append(progress)

        for name, arguments, expected in PLAN["tools"]:
            follow = on_progress if name == "ingest" else None
            result = await client.call_tool(name, arguments, progress_callback=follow)
            text = result.content[0].text
            assert not result.is_error and expected in text, (name, text)
            if name == "multimodal_search":
                assert result.content[1].type == "image", result
            else:
                assert json.loads(text) == result.structured_content
        assert steps == sorted(set(steps)), steps

        assert len((await client.list_resources()).resources) == 2
        assert len((await client.list_resource_templates()).resource_templates) == 1
        for uri, expected in PLAN["resources"]:
            assert expected in (await client.read_resource(uri)).contents[0].text, uri

        assert len((await client.list_prompts()).prompts) == len(PLAN["prompts"])
        for name, arguments, expected in PLAN["prompts"]:
            prompt = await client.get_prompt(name, arguments)
            assert expected in prompt.messages[0].content.text, name


asyncio.run(main(*sys.argv[1:]))
