package main

import (
	"context"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"
)

type ctagsOptions struct {
	mode   string
	sample int
	misses bool
}

func (b *bench) ctagsSuite() *cobra.Command {
	var o ctagsOptions
	cmd := &cobra.Command{
		Use:   "ctags REPOSITORY...",
		Short: "How often a name that Universal Ctags finds defined once has its definition as the first hit",
		Args:  cobra.MinimumNArgs(1),
		RunE: func(cmd *cobra.Command, checkouts []string) error {
			return forEach(checkouts, func(checkout string) error { return b.ctags(cmd.Context(), checkout, o) })
		},
	}
	cmd.Flags().StringVar(&o.mode, "mode", "fulltext", "the search `MODE`; fulltext embeds nothing")
	cmd.Flags().IntVar(&o.sample, "sample", 1000, "search for at most `N` names in each language")
	cmd.Flags().BoolVar(&o.misses, "misses", false, "show the names whose definition is not first")
	return cmd
}

// A tag is a definition that Ctags has found.
type tag struct {
	Name     string `json:"name"`
	Path     string `json:"path"`
	Line     int    `json:"line"`
	Kind     string `json:"kind"`
	Language string `json:"language"`
}

var valueKinds = strings.Fields("var variable const constant define field property enumerator enumConstant accessor")

// isValue reports whether a tag is of a variable, a constant or a field. In Python, a member is a method.
func (t tag) isValue() bool {
	return slices.Contains(valueKinds, t.Kind) || t.Kind == "member" && t.Language != "Python"
}

const ctagsLanguages = "Go,Python,JavaScript,TypeScript,Rust,Java,C,C++,C#,Ruby,PHP"

// notDefinitions are the kinds of tag that name a file's package or an import, or repeat a name from elsewhere.
var notDefinitions = []string{
	"package", "packageName", "namespace", "unknown", "alias", "anonMember", "implementation", "local",
}

// minNames leaves out a language in which a repository has no more than a script or two.
const minNames = 50

func (b *bench) ctags(ctx context.Context, checkout string, o ctagsOptions) error {
	checkout, err := filepath.Abs(checkout)
	if err != nil {
		return err
	}
	r, err := b.openRepository(ctx, checkout, "", o.mode != "fulltext")
	if err != nil {
		return err
	}
	defer r.engine.Close()
	byLanguage, err := uniqueTags(ctx, r.dir)
	if err != nil {
		return err
	}
	for _, language := range slices.Sorted(maps.Keys(byLanguage)) {
		tags := byLanguage[language]
		if len(tags) < minNames {
			continue
		}
		prefix := filepath.Base(checkout) + "_" + strings.ToLower(language)
		if err := b.measureTags(ctx, r, prefix, tags, o); err != nil {
			return err
		}
	}
	return nil
}

// measureTags searches for a sample of the names, and records how often the definition is the first hit.
func (b *bench) measureTags(ctx context.Context, r *repository, prefix string, tags []tag, o ctagsOptions) error {
	var all, functionsAndTypes []float64
	for _, t := range evenSample(tags, o.sample) {
		isFirst, err := r.hasFirst(ctx, t, o)
		if err != nil {
			return err
		}
		all = append(all, indicator(isFirst))
		if !t.isValue() {
			functionsAndTypes = append(functionsAndTypes, indicator(isFirst))
		}
	}

	system := "anole-" + o.mode
	b.record(system, prefix+"_names", float64(len(all)))
	b.record(system, prefix+"_first", mean(all))
	if len(functionsAndTypes) > 0 {
		b.record(system, prefix+"_functions_and_types", float64(len(functionsAndTypes)))
		b.record(system, prefix+"_functions_and_types_first", mean(functionsAndTypes))
	}
	return nil
}

// hasFirst reports whether the first hit for a tag's name has the tag's line.
func (r *repository) hasFirst(ctx context.Context, t tag, o ctagsOptions) (bool, error) {
	results, err := r.search(ctx, t.Name, o.mode)
	if err != nil {
		return false, err
	}
	label := span{Path: t.Path, Lines: [2]int{t.Line, t.Line}}
	hits := spansOf(results)
	at := slices.IndexFunc(hits, func(hit span) bool { return hit.covers(label) })
	if at != 0 && o.misses {
		cause := "not known as a definition"
		if at > 0 && results[at].Explain["definition"] > 0 {
			cause = "outranked"
		}
		logf("%s %s %s at %v is %s; first is %v", t.Language, t.Kind, t.Name, label, cause, hits[:min(len(hits), 1)])
	}
	return at == 0, nil
}

// uniqueTags returns, by language and in the order of their names, the tags whose name no other has.
func uniqueTags(ctx context.Context, dir string) (map[string][]tag, error) {
	cmd := peerCommand(ctx, "ctags", "--options=NONE", "--quiet", "--recurse", "--exclude=.anole",
		"--output-format=json", "--fields=+nKl", "--extras=-{anonymous}", "--languages="+ctagsLanguages, "-f", "-")
	cmd.Dir = dir
	out, err := cmd.Output()
	if err != nil {
		return nil, fmt.Errorf("run Universal Ctags, which must be installed: %w", err)
	}
	tags, err := decodeAll[tag](out)
	if err != nil {
		return nil, err
	}

	byName := map[string][]tag{}
	for _, t := range tags {
		byName[t.Name] = append(byName[t.Name], t)
	}
	byLanguage := map[string][]tag{}
	for _, name := range slices.Sorted(maps.Keys(byName)) {
		t := byName[name][0]
		if len(byName[name]) == 1 && !slices.Contains(notDefinitions, t.Kind) {
			byLanguage[t.Language] = append(byLanguage[t.Language], t)
		}
	}
	return byLanguage, nil
}
