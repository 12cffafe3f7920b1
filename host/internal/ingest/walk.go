package ingest

import (
	"context"
	"path"
	"slices"
	"strings"

	"github.com/anole/anole/host/internal/config"
	"github.com/anole/anole/host/internal/find"
	"github.com/anole/anole/host/internal/place"
	"github.com/anole/anole/internal/backend"
	"github.com/anole/anole/internal/userpath"
)

// Target is a file or folder to bring up to date.
type Target struct {
	// Path is a real path that the run may read.
	Path string
	// Root is the record of the path. Its Metadata goes to files that are new.
	Root backend.Root
	// Metadata, if not nil, replaces what every file under the path had attached.
	Metadata map[string]any
	// Named says that this request named the path, and did not merely revisit it.
	Named bool
	// Only, if not nil, has the paths under it that are known to have changed. Nothing else is looked at.
	Only []string
	// Choice, if not nil, gives its id to the document of a target that is one file.
	Choice *Choice
}

// candidate is a file that some loader can read.
type candidate struct {
	path, source string
	stamp        backend.Stamp
	target       *Target
	byName       bool
	// page is set for a page of a site, and text for one whose file is not to be read.
	page *backend.Page
	text []byte
}

// found is the least that makes a candidate again, as a run holds one for every file.
type found struct {
	source string
	stamp  backend.Stamp
	target *Target
	byName bool
}

func (f found) candidate(home place.Home) candidate {
	return candidate{path: home.Path(f.source), source: f.source, stamp: f.stamp, target: f.target, byName: f.byName}
}

// survey is what a walk of all targets found.
type survey struct {
	files []found
	// seen holds every source that the walk came to, readable or not.
	seen map[string]bool
	// unlisted are the folders whose contents are unknown.
	unlisted []string
	// skipped counts, for each root, what was passed over and why.
	skipped map[backend.Name]map[string]int
}

// failed reports whether a source lies in a folder that could not be listed.
func (s *survey) failed(source string) bool {
	return slices.ContainsFunc(s.unlisted, func(dir string) bool { return dir == "." || strings.HasPrefix(source, dir+"/") })
}

func (r *Run) walk(ctx context.Context, targets []Target) (*survey, error) {
	loaders, err := r.Plugins.Loaders(r.Config)
	if err != nil {
		return nil, err
	}
	multimodal := r.Config
	multimodal.Mode = config.Multimodal
	withPictures, _ := r.Plugins.Loaders(multimodal) // it only words a reason
	// The nearest root speaks for a file, and one that was named before any other.
	targets = slices.Clone(targets)
	slices.SortStableFunc(targets, func(a, b Target) int {
		switch {
		case a.Named && !b.Named:
			return -1
		case b.Named && !a.Named:
			return 1
		}
		return len(b.Path) - len(a.Path)
	})
	s := &survey{seen: map[string]bool{}, skipped: map[backend.Name]map[string]int{}}
	reported := map[string]bool{}
	opts := find.Options{Enter: r.Enter, Closed: map[string]string{r.Home.String(): "the database"}}
	sites := r.Catalog.Folders(r.State.Settings)
	for _, docs := range sites {
		opts.Closed[docs] = partOfSite
	}
	for i := range targets {
		t := &targets[i]
		counts := map[string]int{}
		if t.Only == nil {
			s.skipped[t.Root.Source] = counts
		}
		if userpath.WithinAny(sites, t.Path) {
			r.Report.Skipped = append(r.Report.Skipped, Problem{r.Home.Source(t.Path), partOfSite})
			continue
		}
		opts.Include, opts.Exclude, opts.Only = t.Root.Include, t.Root.Exclude, t.Only
		err := find.Walk(ctx, t.Path, opts, func(e find.Entry) error {
			source := r.Home.Source(e.Path)
			if s.seen[source] || userpath.Within(r.Home.String(), e.Path) {
				return nil
			}
			if e.Err == nil && e.Skip == "" && loaders.For(source) == nil {
				if e.Skip = noLoader(source); withPictures.For(source) != nil {
					e.Skip = "a picture; --mode multimodal includes pictures"
				}
			}
			if e.Skip == "" {
				s.seen[source] = true
			}
			switch {
			case e.Err != nil:
				s.unlisted = append(s.unlisted, source)
				r.Report.Errors = append(r.Report.Errors, Problem{source, unreadable(e.Err).Error()})
			case e.Skip == "":
				s.files = append(s.files, found{source: source, stamp: stampOf(e.Info), target: t, byName: e.Named && t.Named})
			case !reported[source]:
				reported[source] = true
				counts[e.Skip]++
				r.Report.Skipped = append(r.Report.Skipped, Problem{source, e.Skip})
			}
			return nil
		})
		if err != nil {
			return nil, err
		}
	}
	// What one root passes over, another may have taken.
	r.Report.Skipped = slices.DeleteFunc(r.Report.Skipped, func(p Problem) bool { return s.seen[p.Source] })
	return s, nil
}

func noLoader(source string) string {
	ext := strings.ToLower(path.Ext(source))
	if newer := map[string]string{".doc": ".docx", ".rtf": ".docx", ".xls": ".xlsx", ".ppt": ".pptx"}[ext]; newer != "" {
		return "no loader for " + ext + " files; save them as " + newer
	} else if len(ext) > 1 && len(ext) <= 12 {
		return "no loader for " + strings.ToValidUTF8(ext, "?") + " files"
	}
	return "no loader for this kind of file"
}
