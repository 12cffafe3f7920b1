// Package rpctest checks tool lists against what real clients accept.
package rpctest

import (
	"regexp"
	"slices"
	"testing"

	"github.com/mark3labs/mcp-go/mcp"
)

// Lint fails a test for each tool that some client would reject or cut.
func Lint(t *testing.T, tools []mcp.Tool) {
	t.Helper()
	// Cursor allows 60 characters with the server's name, and Claude Code 2 KB of description.
	name := regexp.MustCompile(`^[a-z][a-z_]{0,39}$`)
	for _, tool := range tools {
		schema := tool.InputSchema
		if !name.MatchString(tool.Name) || tool.Description == "" || len(tool.Description) > 2048 || schema.Type != "object" || schema.Defs != nil {
			t.Errorf("%s: %+v", tool.Name, tool)
		}
		for _, required := range schema.Required {
			if schema.Properties[required] == nil {
				t.Errorf("%s requires %s, which it does not have", tool.Name, required)
			}
		}
		for argument, value := range schema.Properties {
			property, _ := value.(map[string]any)
			kind, _ := property["type"].(string)
			items, _ := property["items"].(map[string]any)
			sound := slices.Contains([]string{"string", "integer", "number", "boolean", "object"}, kind) || kind == "array" && items["type"] == "string"
			for key := range property {
				sound = sound && slices.Contains([]string{"type", "description", "enum", "items", "minimum", "maximum"}, key)
			}
			if description, _ := property["description"].(string); !sound || description == "" || !name.MatchString(argument) {
				t.Errorf("%s.%s: %v", tool.Name, argument, property)
			}
		}
	}
}
