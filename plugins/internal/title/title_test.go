package title

import "testing"

func TestFromPropertyRefusesWhatProgramsWrite(t *testing.T) {
	for _, madeUp := range []string{
		"Untitled", " untitled-2 ", "Untitled document", "Sans titre 1", "Slide 1", "Folie 1", "Sheet1",
		"Document", "Presentation1", "PowerPoint-Präsentation", "Microsoft Word - x.doc", "{{ page.title }}",
	} {
		if got := FromProperty(madeUp); got != "" {
			t.Errorf("%q was kept as %q", madeUp, got)
		}
	}
	for _, own := range []string{
		"Untitled Goose Game", "Slide rules", "1984", "Microsoft Word", "Microsoft 365 - a guide",
	} {
		if got := FromProperty(own); got != own {
			t.Errorf("%q became %q", own, got)
		}
	}
}

func TestIsFileName(t *testing.T) {
	for title, want := range map[string]bool{
		"Report v2.DOCX": true, "paper.dvi": true, "Node.js": false, "pdf": false,
	} {
		if got := IsFileName(title); got != want {
			t.Errorf("%q: got %t", title, got)
		}
	}
}
