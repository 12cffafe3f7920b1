package text

import (
	"strings"
	"unicode"
)

// repairYAML rewrites what people type into the front matter of notes, and YAML would misread.
// To YAML, "tags: #baking" is a comment, "up: [[Bread]]" a list in a list, and "see: [[a]], [[b]]" an error.
// Every line keeps its number, so that the parser's messages stay true.
func repairYAML(header string) string {
	if !strings.ContainsAny(header, "#[") {
		return header
	}
	lines := strings.Split(header, "\n")
	inTags := false
	// While a string is open, the lines that are indented beyond its key belong to it.
	inString := false
	stringColumn := 0
	for n, text := range lines {
		if isBlank(text) || inString && indentOf(text) > stringColumn {
			continue
		}
		l := splitYAMLLine(text)
		if l.key != "" && l.column == 0 {
			inTags = strings.EqualFold(l.key, "tags") || strings.EqualFold(l.key, "tag")
		}
		hasPrefix := !isBlank(l.prefix)
		inString = hasPrefix && l.value != "" && !strings.ContainsAny(l.value[:1], "[{#&")
		stringColumn = l.column
		if inTags && hasPrefix {
			l.value = withoutHashes(l.value)
		}
		if hasPrefix && bareLinkLength(l.value) > 0 {
			lines[n] = l.prefix + quoteValue(l.value)
		} else {
			lines[n] = l.prefix + quoteListedLinks(l.value)
		}
	}
	return strings.Join(lines, "\n")
}

// A yamlLine is a line such as "  - key: value", in which each part is optional.
type yamlLine struct {
	prefix string // This is all that precedes the value.
	key    string
	value  string
	column int // This is the column of the key, or else of the last dash.
}

func splitYAMLLine(text string) yamlLine {
	var l yamlLine
	rest := strings.TrimLeft(text, " \t")
	for strings.HasPrefix(rest, "- ") {
		l.column = len(text) - len(rest)
		rest = strings.TrimLeft(rest[1:], " \t")
	}
	key, _, hasKey := strings.Cut(rest+" ", ": ")
	if hasKey && !strings.ContainsAny(key, "[{#") && strings.Count(key, `"`)%2 == 0 && !strings.HasPrefix(key, "'") {
		l.key = key
		l.column = len(text) - len(rest)
		rest = strings.TrimLeft(rest[len(key)+1:], " \t")
	}
	l.prefix = text[:len(text)-len(rest)]
	l.value = rest
	return l
}

// withoutHashes takes the "#" signs from "#a #b" and "[a, #b]". It leaves a real comment, such as "# none yet".
func withoutHashes(value string) string {
	trimmed := strings.TrimSpace(value)
	if strings.HasPrefix(trimmed, "[") && strings.Index(trimmed, "]") == len(trimmed)-1 {
		return strings.NewReplacer("[#", "[", " #", " ", ",#", ",").Replace(trimmed)
	}
	words := strings.Fields(trimmed)
	for i, word := range words {
		if word[0] != '#' || tagName(word, 0) == "" {
			return value
		}
		words[i] = word[1:]
	}
	return strings.Join(words, " ")
}

// bareLinkLength measures the [[link]] that s starts with, or returns zero. [[1, 2]] and [["a"]] are lists, not links.
func bareLinkLength(s string) int {
	link, length := wikiLink(s)
	if link.Target == "" || s[0] == '!' || link.Target[0] == '"' || link.Target[0] == '\'' {
		return 0
	}
	if strings.Contains(link.Target, ",") && !strings.ContainsFunc(link.Target, unicode.IsLetter) {
		return 0
	}
	return length
}

// quoteValue quotes a value that starts with a link, and drops any comment after its last one.
func quoteValue(value string) string {
	end := strings.LastIndex(value, "]]")
	tail, _, _ := strings.Cut(value[end:], " #")
	return quote(strings.TrimSpace(value[:end] + tail))
}

// quoteListedLinks quotes the links that are items of a list in brackets, as in [[[a]], [[b]]].
func quoteListedLinks(value string) string {
	if !strings.HasPrefix(value, "[") {
		return value
	}
	var out strings.Builder
	startsItem := true
	for i := 0; i < len(value); {
		end := i + bareLinkLength(value[i:])
		if startsItem && end > i && endsItem(value[end:]) {
			out.WriteString(quote(value[i:end]))
			i = end
			continue
		}
		if value[i] != ' ' {
			startsItem = value[i] == '[' || value[i] == ','
		}
		out.WriteByte(value[i])
		i++
	}
	return out.String()
}

func endsItem(rest string) bool {
	rest = strings.TrimLeft(rest, " ")
	return rest == "" || rest[0] == ',' || rest[0] == ']'
}

func quote(s string) string { return "'" + strings.ReplaceAll(s, "'", "''") + "'" }
