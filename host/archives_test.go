package host_test

import (
	"archive/zip"
	"bytes"
	"fmt"
	"io"
	"strings"
	"testing"
)

// rawZip has one member, whose header need not tell the truth.
func rawZip(t *testing.T, header zip.FileHeader, data string) string {
	var out strings.Builder
	w := zip.NewWriter(&out)
	header.CompressedSize64 = uint64(len(data))
	member, err := w.CreateRaw(&header)
	must(t, err)
	_, err = io.WriteString(member, data)
	must(t, err)
	must(t, w.Close())
	return out.String()
}

func TestAPDFInAMailInAnArchiveIsCitedToItsPage(t *testing.T) {
	pdf := pdfOf([]topic{{"Rent", []string{"It is due monthly."}}, {"Garden", []string{"The walnut stays."}}})
	mail := messageOf("Lease", multipart("mixed", "\nSee the plan.", attached("plan.pdf", pdf)))
	k := newKB(t, map[string]string{"pack.zip": zipOf("mail/lease.eml", mail)})
	k.expect(k.ingest(keywordsOnly, "."), counts{processed: 2})
	if got := k.onlyHit("walnut").Citation; got != "pack.zip#mail/lease.eml#plan.pdf#page=2" {
		t.Errorf("it is cited as %s", got)
	}
}

func TestMembersOfArchivesMeetTheRulesForFiles(t *testing.T) {
	k := newKB(t, map[string]string{
		"a.tar": tarOf(t, "./notes/a.md", "oak", "../../up.md", "elm", "key.txt", privateKey,
			".env.md", "hidden", "__MACOSX/a.md", "hidden", "passwords.csv", "hidden,1"),
		"b.tar.gz": gzipped(t, tarOf(t, "in.tgz", gzipped(t, tarOf(t, "b.md", "ash")))),
		"c.zip":    zipOf("B\x81cher.txt", "fir", `dos\path.txt`, "yew"),
		"d.zip":    zipOf("\x84\xae\xa3\xae\xa2\xae\xe0 \xa0\xe0\xa5\xad\xa4\xeb.txt", "pine"),
		"tar.zip":  tarOf(t, "e.md", "larch"),
		"text.zip": "rowan",
		"key.zip":  privateKey,
	})
	reply := k.ingest(keywordsOnly, ".")
	wantProblems(t, reply.Errors, map[string]string{"key.zip": "not an archive"})
	wantProblems(t, reply.Skipped, map[string]string{
		"a.tar#key.txt": "secrets", "a.tar#passwords.csv": "secrets",
		"a.tar#.env.md": "hidden", "a.tar#__MACOSX/a.md": "hidden",
	})
	for word, want := range map[string]string{
		"oak": "a.tar#notes/a.md", "elm": "a.tar#up.md", "ash": "b.tar.gz#in.tgz#b.md", "fir": "c.zip#Bücher.txt",
		"yew": "c.zip#dos/path.txt", "pine": "d.zip#Договор аренды.txt", "larch": "tar.zip#e.md", "rowan": "text.zip",
	} {
		k.finds(word, want)
	}
}

func TestBrokenArchivesAndBombsAreRefused(t *testing.T) {
	zeros := string(make([]byte, 9<<20))
	deflated := gzipped(t, zeros)[10:]
	inner := zipOf("a.bin", zeros)
	whole := tarOf(t, "a.md", "oak", "b.md", "elm")
	packed := gzipped(t, whole)

	// Both entries of the directory are made to point at the first member.
	overlapping := []byte(zipOf("a.md", "oak", "b.md", "oak"))
	const offsetField = 42
	clear(overlapping[bytes.LastIndex(overlapping, []byte("PK\x01\x02"))+offsetField:][:4])

	var many []string
	for i := range 50_001 {
		many = append(many, fmt.Sprint(i, "/"), "")
	}
	k := newKB(t, map[string]string{
		"locked.zip":  rawZip(t, zip.FileHeader{Name: "a.md", Flags: 1}, "twelve bytes"),
		"cut.zip":     inner[:len(inner)/2],
		"cut.tar":     whole[:1024],
		"cut.tgz":     packed[:len(packed)-4],
		"lone.tgz":    gzipped(t, "oak"),
		"ratio.zip":   zipOf("a.txt", zeros, "b.txt", zeros),
		"ratio.tgz":   gzipped(t, tarOf(t, "a.txt", zeros+zeros)),
		"lie.zip":     rawZip(t, zip.FileHeader{Name: "a.txt", Method: zip.Deflate, UncompressedSize64: 9}, deflated),
		"nested.zip":  zipOf("1.zip", inner, "2.zip", inner),
		"overlap.zip": string(overlapping),
		"many.zip":    zipOf(many...),
		"some.zip":    zipOf("huge.txt", zeros+zeros, "good.md", "walnut"),
	})
	wantProblems(t, k.ingest(keywordsOnly, ".").Errors, map[string]string{
		"locked.zip": "encrypted", "cut.zip": "cut short", "cut.tar": "cut short", "cut.tgz": "cut short",
		"lone.tgz": "no tar archive", "ratio.zip": "too large", "ratio.tgz": "too large", "lie.zip#a.txt": "damaged",
		"nested.zip#2.zip": "too large", "overlap.zip": "overlap", "many.zip": "50000 members",
		"some.zip#huge.txt": "too large",
	})
	k.finds("walnut", "some.zip#good.md")
}
