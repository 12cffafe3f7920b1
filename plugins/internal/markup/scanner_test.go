package markup

import (
	"fmt"
	"strings"
	"testing"
)

func tokens(text string) (string, error) {
	var out strings.Builder
	s := NewScanner([]byte(text))
	for s.Next() {
		switch s.Kind() {
		case Start:
			fmt.Fprintf(&out, "(%s", s.Name())
			for name, value := range s.Attrs {
				fmt.Fprintf(&out, " %s=%s", name, value)
			}
			out.WriteString("|")
		case Text:
			out.Write(s.Text())
		case End:
			out.WriteString(")")
		}
	}
	return out.String(), s.Err()
}

func TestTokens(t *testing.T) {
	for text, want := range map[string]string{
		"\ufeff<?xml version='1.0'?>\n<w:a xmlns:w='x' w:b='1 &lt; 2'><c/></w:a >": "(a b=1 < 2|(c|))",
		`<a b=">"><!-- <c> --><?php if (1 > 0) echo "'"; ?>d</a>`:                  "(a b=>|d)",
		"<a>&#x41;&#66;&nbsp;&amp;lt; <![CDATA[<b>&amp;]]>1\r\n2\r3</a>":           "(a|AB\u00a0&lt; <b>&amp;1\n2\n3)",
		`<!DOCTYPE a [<!ENTITY notice "x">]><a>&notice; R&D &amp; &#x;</a>`:        "(a|&notice; R&D & &#x;)",
	} {
		got, err := tokens(text)
		if got != want || err != nil {
			t.Errorf("%q gives %q, %v; want %q", text, got, err, want)
		}
	}
}

func TestMalformedXMLNamesItsLine(t *testing.T) {
	for _, text := range []string{"<b></a>", "<b", `<b c="`, "<b c=d/></a>", "1 < 2</a>", "\x00</a>", "<?b </a>"} {
		_, err := tokens("<a><b/>\n" + text)
		if err == nil || !strings.HasPrefix(err.Error(), "line 2: ") {
			t.Errorf("%q: %v", text, err)
		}
	}
}

func TestAnElementIsSkippedOrTakenWhole(t *testing.T) {
	s := NewScanner([]byte(`<a><skip><b/></skip><text>1<b>2</b></text><node id="3" r:id="4"><b>5</b></node></a>`))
	var got []byte
	for s.Next() {
		switch string(s.Name()) {
		case "skip":
			s.Skip()
		case "text":
			got = s.AppendContent(got)
		case "node":
			got = append(got, s.Attr("id")...)
			got = append(got, s.Node().Child("b").Content()...)
		case "b":
			t.Error("a child was not passed over")
		}
	}
	if string(got) != "1245" || s.Err() != nil {
		t.Error(string(got), s.Err())
	}
}

func TestTokensAllocateNothing(t *testing.T) {
	s := NewScanner([]byte("<a>" + strings.Repeat(`<c r="A&amp;1"><v>1 &#60; 2</v></c>`, 1000) + "</a>"))
	allocations := testing.AllocsPerRun(100, func() {
		for range 10 {
			s.Next()
			s.Attr("r")
			s.Text()
		}
	})
	if allocations != 0 {
		t.Error(allocations)
	}
}

func FuzzScanner(f *testing.F) {
	f.Add(`<?x?><!DOCTYPE a [<!-- -->]><a b='&#1;'><![CDATA[c]]>&lt;<d/></a>`)
	f.Fuzz(func(t *testing.T, text string) {
		_, scanErr := tokens(text)
		_, treeErr := Parse([]byte(text))
		if (scanErr == nil) != (treeErr == nil) {
			t.Error(scanErr, treeErr)
		}
	})
}
