package decode

import (
	"bytes"
	"encoding/binary"
	"errors"
	"math/rand/v2"
	"strings"
	"testing"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/anole/anole/sdk"
)

func asUTF16(text string, order binary.AppendByteOrder) (data []byte) {
	for _, unit := range utf16.Encode([]rune(text)) {
		data = order.AppendUint16(data, unit)
	}
	return data
}

func asUTF32(text string, order binary.AppendByteOrder) (data []byte) {
	for _, r := range text {
		data = order.AppendUint32(data, uint32(r))
	}
	return data
}

func TestEveryWayOfSavingGivesTheSameText(t *testing.T) {
	for _, want := range []string{
		"Rotate the keys.\n\nThen wait.\n",
		"¿Cuándo se devuelve el dinero?\nMañana.",
		"Смените ключи\nзавтра\n",
		"每九十天轮换一次签名密钥。\n一切照常。\n",
		"これはひらがなだけでかかれたながいぶんしょうです。\n　カタカナ\n",
		"키를 교체하세요\n",
		"Done 👩‍🔬 ✅\n┌──────────────────────────────┐\n╔══════════════════════════════╗\n",
	} {
		for _, lineEnd := range []string{"\n", "\r\n", "\r"} {
			text := strings.ReplaceAll(want, "\n", lineEnd)
			marked := byteOrderMark + text
			for _, data := range [][]byte{
				[]byte(text), []byte(marked),
				asUTF16(marked, binary.LittleEndian), asUTF16(marked, binary.BigEndian),
				asUTF32(marked, binary.LittleEndian), asUTF32(marked, binary.BigEndian),
			} {
				if got, err := textOf(data); got != want || err != nil {
					t.Errorf("textOf(%q) = %q, %v; want %q", data, got, err, want)
				}
			}
		}
	}
}

func TestDebrisIsRemoved(t *testing.T) {
	long := strings.Repeat("word ", 30)
	for data, want := range map[string]string{
		"":                                "",
		"\xff\xfe":                        "",
		"end\r\n\x1a":                     "end\n",
		"log\n\x00\x00\x00\x00":           "log\n",
		"\x1b[1;31merror\x1b[0m\x1b[\n":   "error\n",
		long + "a\x00b":                   long + "a b",
		"café \x1b$B ok":                  "café \x1b$B ok",
		"él añadió más él\n\xe2\x80":      "él añadió más él\n\uFFFD",
		"\uFEFF\uFEFFsaved twice\r\r\nok": "saved twice\n\nok",
	} {
		if got, err := textOf([]byte(data)); got != want || err != nil {
			t.Errorf("textOf(%q) = %q, %v; want %q", data, got, err, want)
		}
	}
}

func TestRefusalsNameTheCause(t *testing.T) {
	const appended = "this line was appended from another shell, in ASCII\n"
	wide := string(asUTF16("one\r\ntwo\r\n", binary.LittleEndian))
	for name, c := range map[string]struct {
		data string
		code sdk.Code
		says string
	}{
		"UTF-16 with no mark": {wide, sdk.Binary, "encoding=utf-16le"},
		"ASCII, then UTF-16":  {appended + wide, sdk.Binary, "binary"},
		"Latin-1":             {"caf\xe9", sdk.Unsupported, "not Unicode"},
		"PNG":                 {"\x89PNG\r\n\x1a\n\x00\x00\x00\rIHDR\x00\x00\x00\x01", sdk.Binary, "PNG"},
		"C strings":           {"hello\x00world\n", sdk.Binary, "binary"},
		"PDF":                 {"%PDF-1.4\n1 0 obj\n", sdk.Binary, "PDF"},
		"RTF":                 {`{\rtf1\ansi Keys}`, sdk.Unsupported, "Rich Text"},
	} {
		text, err := textOf([]byte(c.data))
		if e, ok := errors.AsType[*sdk.Error](err); !ok || e.Code != c.code || !strings.Contains(e.Message, c.says) {
			t.Errorf("%s: got %q, %v; want %s with %q", name, text, err, c.code, c.says)
		}
	}
}

func TestEightBitTextAfterUTF16IsNamed(t *testing.T) {
	for _, order := range []binary.AppendByteOrder{binary.LittleEndian, binary.BigEndian} {
		wide := string(asUTF16(byteOrderMark+"one\r\n", order))
		for _, appended := range []string{"two\n", "three\n", "two \r\n", "café\n\n"} {
			doc, err := Document([]byte(wide+appended), "")
			isNamed := len(doc.Warnings) == 1 && strings.Contains(doc.Warnings[0], "8-bit")
			if err != nil || !isNamed || !strings.HasPrefix(doc.Text, "one\n") {
				t.Errorf("%q after %v gives %q, %q, %v", appended, order, doc.Text, doc.Warnings, err)
			}
		}
		for _, text := range []string{"one", "one\n", "one\r\n\r\n", "ગુજરાતી", "ਪੰਜਾਬੀ ਹੈ", "密钥\n"} {
			doc, err := Document(asUTF16(byteOrderMark+text, order), "")
			if err != nil || doc.Warnings != nil {
				t.Errorf("%q in %v gives %q, %v", text, order, doc.Warnings, err)
			}
		}
	}
}

func TestNoiseIsNeverText(t *testing.T) {
	random := rand.NewChaCha8([32]byte{})
	for n := range 2000 {
		data := make([]byte, 128+n)
		_, _ = random.Read(data)
		if text, err := textOf(data); err == nil {
			t.Fatalf("%d random bytes were read as %q", len(data), text)
		}
	}
}

func FuzzText(f *testing.F) {
	for _, seed := range []string{
		"a\r\nb", "\xff\xfea\x00", "\x00a\x00\n", "caf\xe9", "\x1b[31mé", "\xfe\xff\xd8\x3d\xde\x00",
	} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		before := bytes.Clone(data)
		text, err := textOf(data)
		if _, coded := errors.AsType[*sdk.Error](err); err != nil && !coded {
			t.Errorf("the error has no code: %v", err)
		}
		if !utf8.ValidString(text) || strings.ContainsAny(text, "\r\x00") {
			t.Errorf("unclean text %q", text)
		}
		if !bytes.Equal(data, before) {
			t.Error("the input was changed")
		}
	})
}

func textOf(data []byte) (string, error) {
	doc, err := Document(data, "")
	return doc.Text, err
}

func TestTheSettingOverrulesAllButUnicode(t *testing.T) {
	for _, c := range []struct{ encoding, data, want string }{
		{"KOI8-R", "\xde\xc1\xca", "чай"},
		{"koi8-r", "чай", "чай"},
		{"macintosh", "caf\x8e", "café"},
		{"cp850", "caf\x82", "café"},
		{"iso-2022-jp", "\x1b$B80\x1b(B", "鍵"},
		{"iso-2022-jp", "鍵", "鍵"},
		{"utf-16le", string(asUTF16("keys\r\n", binary.LittleEndian)), "keys\n"},
		{"utf-16le", "keys", "keys"},
		{"utf-32be", string(asUTF32("密钥\n", binary.BigEndian)), "密钥\n"},
	} {
		doc, err := File(sdk.Settings{"encoding": c.encoding}, []byte(c.data), "iso-8859-15")
		if doc.Text != c.want || err != nil {
			t.Errorf("%q in %s gives %q, %v; want %q", c.data, c.encoding, doc.Text, err, c.want)
		}
	}
	_, err := File(sdk.Settings{"encoding": "klingon"}, []byte("a"), "")
	if e, ok := errors.AsType[*sdk.Error](err); !ok || e.Code != sdk.InvalidSettings {
		t.Errorf("an unknown encoding gives %v", err)
	}
}

func TestADeclarationCountsOnlyWithoutUnicode(t *testing.T) {
	for _, data := range []string{"\xa4", "€"} {
		if doc, err := Document([]byte(data), "iso-8859-15"); doc.Text != "€" {
			t.Errorf("got %+v, %v", doc, err)
		}
	}
}
