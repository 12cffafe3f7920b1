package web

import (
	"strings"
	"testing"

	"github.com/anole/anole/plugins/internal/loadtest"
	"github.com/anole/anole/sdk"
)

// wantQuietly expects the text of each page, and no warning.
func wantQuietly(t *testing.T, pages map[string]string) {
	t.Helper()
	for source, want := range pages {
		d, err := loadtest.Try(t, Loader(), "a.html", source)
		got := strings.TrimSuffix(d.Text, "\n")
		if err != nil || got != want || len(d.Warnings) > 0 {
			t.Errorf("%s\ngives %v %q:\n%s\nwant:\n%s", source, err, d.Warnings, got, want)
		}
	}
}

func TestScriptsAndStrikeOuts(t *testing.T) {
	wantQuietly(t, map[string]string{
		"10<sup>6</sup> l of H<sub>2</sub>O":                                             "10⁶ l of H₂O",
		"2<sup>n<sup>2</sup></sup>":                                                      "2^(n²)",
		`m<sup><span style="vertical-align:super">2</span></sup>`:                        "m²",
		"<s>four</s> <del>five</del><ins>six</ins> <strike>7</strike>":                   "~~four~~ ~~five~~six ~~7~~",
		`<b style="TEXT-DECORATION: red line-through !important">£9</b>`:                 "~~£9~~",
		`<div style="vertical-align: super">top</div>`:                                   "top",
		`<span class="line-through">gone</span>`:                                         "~~gone~~",
		`<?xml version="1.0"?><p>a<sup/>b</p>`:                                           "ab",
		"<style>a:hover, p::after {text-decoration: line-through}</style><p><a>kept</a>": "kept",

		"<del><h1>Old</h1><p>one<p>two</del>": "# ~~Old~~\n\n~~one~~\n\n~~two~~",
		`<style>bad{color} .c1, .sale > b {color: red; text-decoration: line-through}
		@media screen {.up{vertical-align:super}}</style>
		<p class=sale><b>£9</b> <i class=c1>now</i> £5 a m<span class=up>2</span>
		<b style="text-decoration:none">net`: "~~£9~~ ~~now~~ £5 a m² net",
	})
}

func TestFootnoteReferencesAreNoPowers(t *testing.T) {
	wantQuietly(t, map[string]string{
		`£45<sup><a href="#n2">2</a></sup>`:                   "£45[^2]",
		`£45<a href="notes.html#n2"><sup>2</sup></a>`:         "£45[^2]",
		`£45<a role="doc-noteref" href="#n2">2</a>`:           "£45[^2]",
		`£45<sup><a href="#a">1</a>,<a href="#b">2</a></sup>`: "£45[^1],[^2]",
		`£45<sup><a href="#n2">[2]</a></sup>`:                 "£45[2]",
		`£45<sup>[<a href="#n2">2</a>]</sup>`:                 "£45[2]",
		`a <a href="#area">m<sup>2</sup></a>`:                 "a m²",
	})
}

func TestTables(t *testing.T) {
	wantQuietly(t, map[string]string{
		"<table><tr><th>Bus<th>Stop<th>At<tr><td rowspan=9>12<td>Mill<td>8:05<tr><td>Pier<td>8:20" +
			"<tbody><tr><td>14<td>Zoo<td>9:00": "" +
			"| Bus | Stop | At |\n|---|---|---|\n| 12 | Mill | 8:05 |\n| 12 | Pier | 8:20 |\n| 14 | Zoo | 9:00 |",
		`<table><caption>Sales</caption><tfoot><tr><td>All<td>1<td>2</tfoot>
		<thead><tr><td rowspan=2>Shop<td colspan=2>2024<tr><td>In<td>Out</thead>
		<tr><td>Pier<td hidden>x<td>1<td>2`: "" +
			"Sales\n\n| Shop | 2024 In | 2024 Out |\n|---|---|---|\n| Pier | 1 | 2 |\n| All | 1 | 2 |",
		"<table><tr><td colspan=2>Staff<tr><th>Name<td>Al<tr><th>Town<td>York": "" +
			"Staff\n\n| Name | Al |\n| Town | York |",
		`<table><tr><th>Plan<th>API<tr><td>Free<td><i aria-label="no"></i>
		<tr><td>Pro<td><svg><title>yes</title></svg>`: "" +
			"| Plan | API |\n|---|---|\n| Free | no |\n| Pro | yes |",
		"<table><tr><th>Item<th>Sizes<tr><td>Hat<td><table><tr><td>S<td>3<tr><td>M<td>4</table></table>": "" +
			"| Item | Sizes |\n|---|---|\n| Hat | S, 3; M, 4 |",
		`<table><tr><th>Firm<th>Share<tr style="text-decoration:line-through">` +
			`<td>Elm<td class=share><a href=a>9%</a>`: "" +
			"| Firm | Share |\n|---|---|\n| ~~Elm~~ | ~~9%~~ |",
		"<table><tr><td><p>Rates<table><tr><th>Day<th>Rate<tr><td>Monday<td>4</table></table>": "" +
			"Rates\n\n| Day | Rate |\n|---|---|\n| Monday | 4 |",
	})
}

func TestAnEquationIsWrittenOnce(t *testing.T) {
	const (
		math = `<math><semantics><msup><mi>x</mi><mn>2</mn></msup><annotation>x^2</annotation></semantics></math>`
		tex  = `<script type="math/tex">x^2</script>`
	)
	for source, want := range map[string]string{
		math: "x²",
		"<m:math><m:msup><m:mi>x</m:mi><m:mn>2</m:mn></m:msup></m:math>":                                        "x²",
		`<span class=katex><span class=katex-mathml>` + math + `</span><span class=katex-html>x2</span></span>`: "x²",
		`<mjx-container><svg></svg><mjx-assistive-mml>` + math + `</mjx-assistive-mml></mjx-container>`:         "x²",
		`<span class=MathJax_Preview>x^2</span><span class=MathJax><nobr>x2</nobr>` + math + `</span>` + tex:    "x²",
		`<span class=MathJax_Preview>x^2</span><span class=MathJax><nobr>x2</nobr></span>` + tex:                "x^2",
		`<span class=mwe-math-element><span style="display: none">` + math + `</span><img alt="x^2"></span>`:    "x²",
		tex: "x^2",
	} {
		wantQuietly(t, map[string]string{"So " + source + " grows": "So " + want + " grows"})
	}
}

func TestAFilledFormGivesItsValues(t *testing.T) {
	prose := strings.Repeat("Please answer. ", 40) + "Thanks."
	wantQuietly(t, map[string]string{
		`<input type=checkbox id=menu><form><input name=q value=Search></form><p>` + prose + `</p>
		<form><label>Name</label><input value="Wren"><input type=hidden value=token><input type=password value=secret>
		<label>Size</label><select><option>S<option selected>M</select>
		<p><input type=radio checked><label>Tea</label><p><label><input type=radio>Milk</label>
		<p>Note: <textarea>No nuts</textarea><input type=submit value=Send></form>`: prose +
			"\n\nName Wren\nSize M\n\n☒ Tea\n\n☐ Milk\n\nNote: No nuts",
	})
}

func TestContentBesideMainIsKept(t *testing.T) {
	prose := strings.Repeat("Ferns like shade. ", 20) + "Water them."
	wantQuietly(t, map[string]string{
		`<header><img alt=Logo> Sign in<h1>Ferns</h1></header><div><main>` + prose + `</main>
		<section><h2>Hours</h2>9 to 5</section><section class=newsletter>Join</section></div>
		<div><div><h2>Prices</h2>£4 a pot</div></div>
		<section><h2>More</h2><a href=a>Mosses</a></section>`: "# Ferns\n\n" +
			prose + "\n\n## Hours\n\n9 to 5\n\n## Prices\n\n£4 a pot",
	})
}

func TestWhatIsNotReadIsNamed(t *testing.T) {
	for source, want := range map[string]string{
		`<iframe src="terms.html"></iframe>`:                            "terms.html",
		`<embed src="/images/plan.pdf">`:                                "plan.pdf",
		`<object data="data:application/pdf;base64,JVBERi0="></object>`: "<object>",
		`<span class=katex><span class=katex-html>x2</span></span>`:     "equation",
	} {
		d, _ := loadtest.Try(t, Loader(), "a.html", "<p>See this"+source)
		if len(d.Warnings) != 1 || !strings.Contains(d.Warnings[0], want) {
			t.Errorf("%s: %q", source, d.Warnings)
		}
	}
	refusal := loadtest.Refused(t, Loader(), "a.html", `<frameset><frame src="body.html"></frameset>`, sdk.NoText)
	if !strings.Contains(refusal.Message, "body.html") {
		t.Error(refusal.Message)
	}
	wantQuietly(t, map[string]string{
		`<p>Seen<iframe src="https://www.youtube.com/embed/x"></iframe>` +
			`<iframe src=a.html width=300 height=250></iframe>`: "Seen",
		`<iframe srcdoc="<p>Inside"></iframe>`: "Inside",
	})
}
