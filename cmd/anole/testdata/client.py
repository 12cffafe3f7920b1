"""Drives `anole serve` with the official MCP client. Usage: client.py BINARY ERA."""

import asyncio
import json
import os
import sys

from mcp import Client, StdioServerParameters


async def main(binary, era):
    server = StdioServerParameters(command=binary, args=["serve"], env=dict(os.environ))
    async with Client(server, mode=era) as client:

        async def call(name, arguments, **options):
            result = await client.call_tool(name, arguments, **options)
            assert not result.is_error, result
            assert json.loads(result.content[0].text) == result.structured_content
            return result.structured_content

        tools = {tool.name: tool for tool in (await client.list_tools()).tools}
        assert tools["search"].description.startswith("[TEXT MODE]"), tools
        assert (await call("get_stats", {}))["total_documents"] == 0

        steps = []

        async def on_progress(progress, _total, _message):
            steps.append(progress)

        reply = await call("ingest", {"path": "docs"}, progress_callback=on_progress)
        while reply.get("state") == "running":
            await asyncio.sleep(0.2)
            reply = await call("job_status", {"job_id": reply["job_id"]})
        assert reply.get("result", reply)["embeddings_generated"] > 0, reply
        assert steps and steps == sorted(set(steps)), steps

        found = await call("search", {"query": "how do I rotate the keys?"})
        hit = found["results"][0]
        assert found["search_mode"] == "hybrid", found
        assert hit["document"]["source"] == "docs/operations/secrets.md", hit

        where = {"id": hit["document"]["doc_id"], "chunk": hit["chunk"]}
        assert (await call("read_document", where))["text"] == hit["text"]


asyncio.run(main(*sys.argv[1:]))
