package redact

import (
	"reflect"
	"strings"
	"testing"

	"github.com/anole/anole/sdk"
)

// Each case has its secrets between « and ». A ~ keeps a scanner of repositories from taking them for real ones.
var cases = []string{
	"aws «AK~IAQ3EXAMPLE7KEY4ID», and ASIAN food",
	"«gh~p_0a1B2c3D4e5F6g7H8i9J0k1L2m3N4o5P6q7R» «sk~-proj-Zx81kQ0aLmN2pR7sT4uV» " +
		"task-0123456789abcdefg hf_hub_download_timeout",
	"«xo~xb-1234567890-abcdefGHIJ» «AI~zaSyA1234567890abcdefghijklmnopqrstuv»",
	"«ey~JhbGciOiJub25lIn0.eyJzdWIiOiIxMjMifQ.c2ln» is a JWT",
	"postgres://app:«p@ss:w0rd»@db.example.org/main and https://example.org:8080/a@b",
	"Authorization: Bearer «a81Kd0s9Qw2eR7tY5uI3»\nbasic understanding-of-the-rules",
	"DB_PASSWORD=«hunter»\ndbPassword: \"«two words»\",\n**Password:** «tr0ub4dor» for the wifi",
	"Site: Bank | Password: «swordfish» | Owner: Me\nServer=db;Pwd=«open;sesame»;",
	"password: ask the caretaker\npassword = read_password()\npassword: ${DB_PASSWORD}\nif password == other:",
	"aws_secret_access_key = «wJa1rXUt/K7MDENG+bPxRfiCY3EXAMPLEKEY»\n\"token\": \"«9f86d081884c7d659a2f»\"",
	"key: user_session_timeout\ntoken = request.headers.authorization\nkey = \"getPageSizeFromSecondMeta\"",
	"before\n«-----BEGIN RSA PRIV~ATE KEY-----\nMIIEow\nAQAB\n-----END RSA PRIVATE KEY-----»\nafter",
	"| User | Password | API key |\n|---|---|---|\n| bob | «sword\\|fish» | «9f86d081884c7d659a2f» |\n" +
		"| eve | n/a | user_key |\n| ann | ask the caretaker |\n\n| oak | acorn |",
	"| Password | Owner |\n\n" +
		"| Wifi password | «tr0ub4dor» |\n|---|---|\n| Password | «acorn» |\n| password | string |",
	"<dbPassword>«two words»</dbPassword> <password>${PASS}</password> <key>name</key>\n" +
		"<apiKey>«9f86d081884c7d659a2f»</apiKey>",
	"Éé «EMP-1234» and badge «77» but not 78",
}

var settings = sdk.Settings{
	"secrets": true, "replacement": "*", "patterns": []string{`EMP-\d{3,4}`, `badge (?P<secret>\d+)`, `z*$^`},
}

func TestSecretsAreFoundAndNothingElse(t *testing.T) {
	for _, want := range cases {
		want = strings.ReplaceAll(want, "~", "")
		text := strings.NewReplacer("«", "", "»", "").Replace(want)
		change, err := transform(settings, sdk.Document{Text: text})
		got := text
		for i := len(change.Edits) - 1; i >= 0; i-- {
			edit := change.Edits[i]
			got = got[:edit.Start] + "«" + got[edit.Start:edit.End] + "»" + got[edit.End:]
		}
		if got != want || err != nil {
			t.Errorf("got  %s, %v\nwant %s", got, err, want)
		}
	}
}

func TestSecretsBesideTheTextAreFound(t *testing.T) {
	change, err := transform(settings, sdk.Document{
		Title: "For EMP-123",
		Marks: []sdk.Mark{{Part: "EMP-456"}},
		Links: []sdk.Link{{Target: "https://me:letmein@example.org"}},
		Metadata: map[string]any{
			"password": 4711.0, "year": 2020.0, "db": map[string]any{"host": "oak", "pwd": "acorn"},
			"owners": []any{"EMP-999 and me"}, "EMP-777": 1.0, "days": map[string]any{"EMP-888": "ten"},
		},
	})
	want := sdk.Change{
		Replace: map[string]string{"EMP-123": "*", "EMP-456": "*", "letmein": "*"},
		Metadata: map[string]any{
			"password": "*", "db": map[string]any{"host": "oak", "pwd": "*"}, "owners": []any{"* and me"},
			"EMP-777": nil, "*": 1.0, "days": map[string]any{"*": "ten"},
		},
	}
	if !reflect.DeepEqual(change, want) || err != nil {
		t.Errorf("got %+v, %v", change, err)
	}
}
