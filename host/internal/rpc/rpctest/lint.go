// Package rpctest checks tool lists against what real clients accept.
package rpctest

import (
	"regexp"
	"slices"
	"testing"

	"github.com/mark3labs/mcp-go/mcp"
)

// maxDescription is where Claude Code cuts a description, in bytes.
const maxDescription = 2048

var (
	// portableName leaves room for the server's name, since Cursor allows 60 characters for both.
	portableName     = regexp.MustCompile(`^[a-z][a-z_]{0,39}$`)
	portableTypes    = []string{"string", "integer", "number", "boolean", "object"}
	portableKeywords = []string{"type", "description", "enum", "items", "minimum", "maximum"}
)

// Lint fails a test for each tool that some client would reject or cut.
func Lint(t *testing.T, tools []mcp.Tool) {
	t.Helper()
	for _, tool := range tools {
		schema := tool.InputSchema
		isDescribed := tool.Description != "" && len(tool.Description) <= maxDescription
		if !portableName.MatchString(tool.Name) || !isDescribed || schema.Type != "object" || schema.Defs != nil {
			t.Errorf("%s: %+v", tool.Name, tool)
		}
		for _, required := range schema.Required {
			if schema.Properties[required] == nil {
				t.Errorf("%s requires %s, which it does not have", tool.Name, required)
			}
		}
		for argument, value := range schema.Properties {
			property, _ := value.(map[string]any)
			if !portableName.MatchString(argument) || !isPortable(property) {
				t.Errorf("%s.%s: %v", tool.Name, argument, property)
			}
		}
	}
}

// isPortable reports whether the schema of an argument has a description, and only what every client understands.
func isPortable(property map[string]any) bool {
	for keyword := range property {
		if !slices.Contains(portableKeywords, keyword) {
			return false
		}
	}
	description, _ := property["description"].(string)
	kind, _ := property["type"].(string)
	items, _ := property["items"].(map[string]any)
	isListOfStrings := kind == "array" && items["type"] == "string"
	return description != "" && (slices.Contains(portableTypes, kind) || isListOfStrings)
}
