package host_test

import (
	"encoding/base64"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/anole/anole/host"
	"github.com/anole/anole/host/plugin"
	"github.com/anole/anole/internal/testenv"
)

// messageOf returns a message with a subject, whose content starts with any further header fields.
func messageOf(subject, content string) string {
	return "From: =?utf-8?q?Caf=C3=A9_Sawmill?= <mill@example.org>\nTo: Office <office@example.org>\n" +
		"Date: Mon, 31 Mar 2025 23:30:00 -0800\nSubject: " + subject + "\n" + content
}

func multipart(kind string, parts ...string) string {
	boundary := "\n--" + kind
	return "Content-Type: multipart/" + kind + "; boundary=" + kind + "\n" +
		boundary + "\n" + strings.Join(parts, boundary+"\n") + boundary + "--\n"
}

func attached(name, data string) string {
	return fmt.Sprintf("Content-Type: application/octet-stream; name=%q\nContent-Transfer-Encoding: base64\n\n%s",
		name, base64.StdEncoding.EncodeToString([]byte(data)))
}

func mailboxOf(messages ...string) string {
	const separator = "From mill@example.org Mon Mar 31 23:30:00 2025\n"
	return separator + strings.Join(messages, "\n\n"+separator) + "\n\n"
}

func outlookFile(t *testing.T, name string) string {
	return testenv.Read(t, "testdata/outlook/"+name)
}

func TestMailGivesOneBodyAndItsAttachments(t *testing.T) {
	html := `<title>Template</title><h1>News</h1><p>the <s>two</s> alders</p><div class="footer">yew road</div>`
	k := newKB(t, map[string]string{
		"a.eml": messageOf("Lease", multipart("mixed",
			multipart("alternative", "\nthe two alders", "Content-Type: text/html\n\n"+html),
			"Content-Type: text/plain; charset=koi8-r; name=note.txt\n\n\xc4\xd5\xc2",
			"Content-Type: message/rfc822\n\nFrom: yard@example.org\nSubject: Re: a/b\n\nspruce")),
		"b.eml": messageOf("Poster", multipart("alternative",
			"\nthe willow is for sale", "Content-Type: text/html\n\n<img src=a.png>")),
		"c.eml":  messageOf("Caf\xe9", "Content-Type: text/plain; charset=iso-8859-1\n\nch\xeane"),
		"d.eml":  messageOf("Trees", "Content-Type: text/plain; charset=iso-2022-jp\n\n\x1b$B:y\x1b(B"),
		"e.emlx": "37\nFrom: a@example.org\nSubject: Hi\n\npine<plist>flags</plist>",
		"f.eml":  "Date: 31 Feb 2025 10:00 +0000\nSubject: juniper\n\n",
		"j.eml":  "From: a@example.org\rSubject: Mac\r\rcedar\r",
		"g.msg":  outlookFile(t, "forwarded.msg"),
		"h.msg":  outlookFile(t, "ansi.msg"),
		"i.msg":  outlookFile(t, "rtf.msg"),
	})
	wantProblems(t, k.ingest(keywordsOnly, ".").Errors, nil)
	for word, want := range map[string]string{
		"alders": "a.eml", "yew": "a.eml", "дуб": "a.eml#note.txt", "spruce": "a.eml#Re: a-b.eml", "willow": "b.eml",
		"chêne": "c.eml", "桜": "d.eml", "pine": "e.emlx", "juniper": "f.eml", "larch": "g.msg",
		"cedar": "j.eml",
		"rowan": "g.msg#Offer.msg", "hazel": "g.msg#Offer.msg#prices.md", "Берёза": "h.msg", "linden": "i.msg",
	} {
		if got := k.onlyHit(word).Document.DocID; got != want {
			t.Errorf("%q is in %s, want %s", word, got, want)
		}
	}
	for word, want := range map[string]string{
		"alders": "Lease 2025-03-31 [Café Sawmill mill@example.org] [Office office@example.org] <nil>",
		"chêne":  "Café 2025-03-31 [Café Sawmill mill@example.org] [Office office@example.org] <nil>",
		"spruce": "Re: a/b 2025-03-31 [yard@example.org] <nil> <nil>",
		"larch":  "Fw: Offer 2025-03-12 [Sales sales@example.org] <nil> [Office]",
	} {
		hit := k.onlyHit(word)
		header := hit.Metadata
		got := fmt.Sprintln(hit.Document.Title, hit.Document.Date, header["from"], header["to"], header["cc"])
		if got != want+"\n" {
			t.Errorf("the message with %q has %s, want %s", word, got, want)
		}
	}
	k.finds("flags")
	k.finds("yard", "a.eml#Re: a-b.eml")
	bySender := []host.Filter{{Key: "from", Op: "=", Value: "sales@example.org"}}
	k.wantIDs(host.SearchRequest{Query: "larch rowan", Mode: "fulltext", Filters: bySender}, "g.msg")
}

func TestAMessageOfAMailboxKeepsItsCitationAndItsVector(t *testing.T) {
	oak := messageOf("One", "\noak\n\nFrom here on\nnote: elm\n>From there")
	ash := messageOf("Two", "Message-ID: <2@example.org>\n\nash")
	deleted := messageOf("Three", "X-Mozilla-Status: 0009\n\nbeech")
	secret := messageOf("Four", "\nfir\n"+privateKey)
	const name = "Mail/Work.sbd/Timber"
	k := newKB(t, map[string]string{name: mailboxOf(oak, ash, deleted, secret)})
	k.expect(k.ingest(hashed, "."), counts{processed: 2, embedded: 2})
	before := k.onlyHit("elm").Citation
	if text := k.read(before).Text; !strings.HasSuffix(text, "From here on\nnote: elm\nFrom there") {
		t.Errorf("the first message reads %q", text)
	}

	k.write(name, mailboxOf(messageOf("Five", "\nmaple"), ash, "Status: RO\n"+oak))
	k.expect(k.ingest(hashed, "."), counts{processed: 3, embedded: 1})
	k.write(name, mailboxOf(oak))
	k.expect(k.ingest(hashed, "."), counts{processed: 1, removed: 2})
	if after := k.onlyHit("elm").Citation; after != before {
		t.Errorf("the citation has changed from %s to %s", before, after)
	}
}

func TestALargeMailboxIsLoadedInPieces(t *testing.T) {
	// The line that only looks like a separator is the first after the size of a piece.
	padding := "X-Padding: " + strings.Repeat("x", 2<<20) + "\n\n"
	twin := messageOf("IsSameFolder", "\nash")
	k := newKB(t, map[string]string{
		"a.mbox": mailboxOf(twin, messageOf("Long", padding+"From here on, elm"), twin, messageOf("Last", "\noak")),
	})
	k.expect(k.ingest(keywordsOnly, "."), counts{processed: 4})
	k.onlyHit("elm")
	k.onlyHit("oak")
	first := strings.TrimSuffix(ids(k.search(host.SearchRequest{Query: "ash", Mode: "fulltext"}))[0], " (2)")
	if text := k.read(first + " (2)").Text; text != "ash" {
		t.Errorf("the second copy of a message reads %q", text)
	}
}

func TestMailThatCannotBeReadSaysWhy(t *testing.T) {
	whole := messageOf("Cut", multipart("mixed", "\nwillow", attached("a.pdf", pdfOf([]topic{{"Oak", nil}}))))
	locked := messageOf("Locked", "Content-Type: application/pkcs7-mime; smime-type=enveloped-data\n\nMIAG")
	k := newKB(t, map[string]string{
		"smime.eml":   locked,
		"pgp.eml":     messageOf("Locked", multipart("encrypted", "\nVersion: 1")),
		"cut.eml":     whole[:len(whole)/2],
		"cut.msg":     outlookFile(t, "forwarded.msg")[:3000],
		"junk.eml":    "\x00\x01\x02",
		"junk.mbox":   "\x00\x01\x02",
		"single.mbox": messageOf("Single", "\nelm"),
		"several.eml": mailboxOf(messageOf("One", "\nash"), messageOf("Two", "\nfir")),
		"plain.msg":   messageOf("Plain", "\nyew"),
		"notes.msg":   "just pine",
	})
	wantProblems(t, k.ingest(keywordsOnly, ".").Errors, map[string]string{
		"smime.eml": "encrypted", "pgp.eml": "encrypted", "cut.eml#a.pdf": "damaged", "cut.msg": "cut short",
		"junk.eml": "not an e-mail message", "junk.mbox": "not a mailbox",
	})
	for _, word := range []string{"willow", "elm", "ash", "fir", "yew", "pine"} {
		k.onlyHit(word)
	}
}

func TestMailWithoutABlankLineKeepsItsText(t *testing.T) {
	k := newKB(t, map[string]string{
		"a.eml": messageOf("A", multipart("mixed", "Content-Type: text/plain\nold oak", "\nash")),
		"b.eml": messageOf("B", multipart("mixed", "\nfir", "Content-Type: text/html\n<p>elm</p>")),
		"c.eml": messageOf("C", multipart("mixed", "tall pine\n\nyew")),
		"d.eml": messageOf("D", "dear cedar,\n\nlarch"),
		"e.eml": messageOf("E", "only hazel"),
		// These have a subject that was wrapped badly, and no text in their headers.
		"f.eml": messageOf("F\nwrapped badly", "Content-Transfer-Encoding: quoted-printable\n\nwil=\nlow"),
		"g.eml": "Content-Transfer-Encoding: base64\n" + messageOf("G\nwrapped badly", "\nbWFwbGU="),
	})
	wantProblems(t, k.ingest(keywordsOnly, ".").Errors, nil)
	for word := range strings.FieldsSeq("oak ash fir elm pine yew cedar larch hazel willow maple") {
		k.onlyHit(word)
	}
}

func TestAHeaderIsDecodedOnlyOnce(t *testing.T) {
	const rest = "\nTo: Andr\xe9 <a@example.org>\nContent-Type: text/plain; charset=iso-8859-1\n\n"
	k := newKB(t, map[string]string{
		"a.eml": "Subject: =?utf-8?q?Caf=C3=A9?=" + rest + "oak",
		"b.eml": "Subject: Café" + rest + "elm",
	})
	k.ingest(keywordsOnly, ".")
	for _, word := range []string{"oak", "elm"} {
		hit := k.onlyHit(word)
		if got := fmt.Sprint(hit.Document.Title, hit.Metadata["to"]); got != "Café[André a@example.org]" {
			t.Errorf("the message with %q has %s", word, got)
		}
	}
}

func TestAPrivateKeyInAnEncodedBodyIsKeptOut(t *testing.T) {
	body := base64.StdEncoding.EncodeToString([]byte("oak\n" + privateKey))
	secret := messageOf("Key", "Content-Transfer-Encoding: base64\n\n"+body)
	k := newKB(t, map[string]string{"a.eml": secret, "b.mbox": mailboxOf(secret, messageOf("Hi", "\nelm"))})
	reply := k.ingest(keywordsOnly, ".")
	if got := reasons(reply.Skipped); strings.Count(got, "may hold secrets") != 2 {
		t.Errorf("these were skipped:\n%s", got)
	}
	k.finds("oak")
	k.onlyHit("elm")
}

func TestAnAttachmentWithoutAnExtensionIsKnownByItsContent(t *testing.T) {
	pdf := pdfOf([]topic{{"Garden", []string{"The walnut stays."}}})
	k := newKB(t, map[string]string{"a.eml": messageOf("Plan", multipart("mixed", "\nSee it.", attached("plan", pdf)))})
	k.ingest(keywordsOnly, ".")
	k.finds("walnut", "a.eml#plan.pdf")
}

func TestAMailboxThatIsFreedInPiecesLosesNoMessage(t *testing.T) {
	padding := "X-Padding: " + strings.Repeat("x", 1<<20) + "\n\n"
	// The first has more text than the last has bytes, which lets the host drop what lies before that.
	first := messageOf("One", padding+"oak"+strings.Repeat(" and so on", 100))
	k := newKB(t, map[string]string{
		"a.mbox": mailboxOf(first, messageOf("Two", padding+"ash"), messageOf("Three", "\nelm")),
	})
	k.expect(k.ingest(keywordsOnly, "."), counts{processed: 3})
	for _, word := range []string{"oak", "ash", "elm"} {
		k.onlyHit(word)
	}
}

func TestAnUpgradeReadsTheMailThatHadNoLoader(t *testing.T) {
	k := newKB(t, map[string]string{
		"a.eml":  messageOf("Hi", "\noak"),
		"b.pack": zipOf("b.eml", messageOf("Ho", "\nelm")),
	})
	isMail := func(m plugin.Module) bool { return m.Description.Name == "mail" }
	older := openKB(t, k.dir, func(opts *host.Options) {
		opts.Modules = slices.DeleteFunc(opts.Modules, isMail)
	})
	skipped := older.ingest(keywordsOnly, ".").Skipped
	wantProblems(t, skipped, map[string]string{"a.eml": "no loader", "b.pack#b.eml": "no loader"})
	k.expect(k.ingest(nil, "."), counts{processed: 2})
}
