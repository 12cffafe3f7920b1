package procgroup

import (
	"fmt"
	"path"
	"strings"
)

// Windows runs a batch file, such as npx.cmd, through cmd.exe, which does not read a command line the way that Go
// writes one. It drops the outermost quotes, which breaks a path with spaces, and acts on "&" and "%" in arguments.
// This file is built on every system, so that it is tested there.

// isBatchFile reports whether Windows would run a program through cmd.exe.
func isBatchFile(program string) bool {
	extension := strings.ToLower(path.Ext(program))
	return extension == ".cmd" || extension == ".bat"
}

// batchCommandLine returns the command line with which cmd.exe runs a batch file with exactly these arguments.
func batchCommandLine(file string, args []string) (string, error) {
	words := []string{quoteForCmd(file)}
	for i, arg := range args {
		if strings.ContainsAny(arg, "\r\n") {
			return "", fmt.Errorf("argument %d of %s has a line break, which a batch file cannot be given; "+
				"name the program that the file starts", i+1, file)
		}
		// Scripts compare their arguments with bare words, so those stay bare.
		if arg == "" || strings.ContainsFunc(arg, needsQuotes) {
			arg = quoteForCmd(arg)
		}
		words = append(words, arg)
	}
	// The switches turn off AutoRun commands and "!", turn on substrings, and make it drop only the outermost quotes.
	return `cmd.exe /d /v:off /e:on /s /c "` + strings.Join(words, " ") + `"`, nil
}

func needsQuotes(r rune) bool {
	isAlphanumeric := 'a' <= r && r <= 'z' || 'A' <= r && r <= 'Z' || '0' <= r && r <= '9'
	return !isAlphanumeric && !strings.ContainsRune(`-_.:/\@+`, r)
}

// quoteForCmd quotes a word both for cmd.exe and for the program that the batch file passes it to.
func quoteForCmd(word string) string {
	var quoted strings.Builder
	backslashes := ""
	for _, r := range word {
		switch r {
		case '"':
			// The program halves the backslashes before a quote, and takes two quotes for one.
			quoted.WriteString(backslashes + `""`)
		case '%':
			// Quotes do not stop "%NAME%" from being expanded, but an empty substring of another variable in it does.
			quoted.WriteString("%%cd:~,%")
		default:
			quoted.WriteRune(r)
		}
		if r == '\\' {
			backslashes += `\`
		} else {
			backslashes = ""
		}
	}
	return `"` + quoted.String() + backslashes + `"`
}
