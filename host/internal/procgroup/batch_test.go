package procgroup

import "testing"

func TestBatchCommandLine(t *testing.T) {
	const file = `C:\Program Files\nodejs\npx.CMD`
	if !isBatchFile(file) || isBatchFile(`C:\a.cmd\node.exe`) {
		t.Error("a batch file is not known by its extension")
	}
	for arg, want := range map[string]string{
		"@scope/server@1.0": "@scope/server@1.0",
		"":                  `""`,
		`C:\My Notes\`:      `"C:\My Notes\\"`,
		"a=1&b=2":           `"a=1&b=2"`,
		`{"a":"\"b"}`:       `"{""a"":""\\""b""}"`,
		"%PATH%":            `"%%cd:~,%PATH%%cd:~,%"`,
	} {
		got, err := batchCommandLine(file, []string{arg})
		want = `cmd.exe /d /v:off /e:on /s /c ""` + file + `" ` + want + `"`
		if err != nil || got != want {
			t.Errorf("got %s, %v; want %s", got, err, want)
		}
	}
	if _, err := batchCommandLine(file, []string{"a\nb"}); err == nil {
		t.Error("a line break was let through")
	}
}
