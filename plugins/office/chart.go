package office

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/anole/anole/plugins/internal/compose"
	"github.com/anole/anole/plugins/internal/grid"
	"github.com/anole/anole/plugins/internal/markup"
	"github.com/anole/anole/plugins/office/internal/numfmt"
)

// series is one line, or one colour of bars, in a chart.
type series struct {
	name string
	// categories, values and sizes are by the index of a point. Any of them may have gaps.
	categories, values, sizes map[int]string
}

// chart writes a chart's titles, and then its cached values as one table.
func (p part) chart(root *markup.Node) {
	axis := cmp.Or(root.Find("catAx"), root.Find("dateAx")).Child("title")
	for title := range root.All("title") {
		if title != axis {
			p.Paragraph(p.chartTitle(title))
		}
	}
	all := readSeries(root)
	if len(all) == 0 {
		p.Paragraph(p.chartTitle(axis))
		p.Warn(unreadChart)
		return
	}
	var table grid.Table
	if !shareCategories(all) {
		addPoints(&table, all, p.chartTitle(axis))
		table.Write(p.Writer)
		return
	}
	names := []string{p.chartTitle(axis)}
	for _, s := range all {
		names = append(names, cmp.Or(s.name, "Value"))
	}
	table.AddRow(true, names...)
	for _, i := range slices.Sorted(maps.Keys(all[0].categories)) {
		cells := []string{all[0].categories[i]}
		for _, s := range all {
			cells = append(cells, s.values[i])
		}
		table.AddRow(false, cells...)
	}
	table.Write(p.Writer)
}

// addPoints gives each point a row, for series that have their own categories, as those of a scatter chart do.
func addPoints(table *grid.Table, all []series, axis string) {
	names := []string{"Series", cmp.Or(axis, "X"), "Y"}
	if slices.ContainsFunc(all, func(s series) bool { return len(s.sizes) > 0 }) {
		names = append(names, "Size")
	}
	table.AddRow(true, names...)
	for _, s := range all {
		for _, i := range slices.Sorted(maps.Keys(s.values)) {
			category := cmp.Or(s.categories[i], all[0].categories[i], strconv.Itoa(i+1))
			table.AddRow(false, []string{s.name, category, s.values[i], s.sizes[i]}[:len(names)]...)
		}
	}
}

// shareCategories reports whether each series can be a column beside the categories of the first.
func shareCategories(all []series) bool {
	categories := all[0].categories
	for _, s := range all {
		borrows := len(s.categories) == 0 && len(s.values) == len(categories)
		if len(s.sizes) > 0 || !borrows && !maps.Equal(s.categories, categories) {
			return false
		}
		for i := range s.values {
			_, found := categories[i]
			if !found {
				return false
			}
		}
	}
	return true
}

// chartTitle reads a title that was typed, or one that is taken from a cell.
func (p part) chartTitle(title *markup.Node) string {
	return compose.Squeeze(cmp.Or(p.drawnText(title.Find("rich")), title.Find("v").Content()))
}

// readSeries returns the series that have values.
func readSeries(root *markup.Node) (all []series) {
	from1904 := isOn(root.Find("date1904"))
	for n := range root.All("ser") {
		all = append(all, series{
			name:       seriesName(n),
			categories: chartPoints(cmp.Or(n.Child("cat"), n.Child("xVal")), from1904),
			values:     chartPoints(cmp.Or(n.Child("val"), n.Child("yVal")), from1904),
			sizes:      chartPoints(n.Child("bubbleSize"), from1904),
		})
	}
	// Waterfalls, tree maps and the other charts of Office 2016 keep their data apart from their series.
	data := map[string]*markup.Node{}
	for n := range root.Find("chartData").All("data") {
		data[n.Attr("id")] = n
	}
	for n := range root.All("series") {
		id := n.Child("dataId").Attr("val")
		all = append(all, series{
			name:       seriesName(n),
			categories: chartPoints(data[id].Child("strDim"), from1904),
			values:     chartPoints(data[id].Child("numDim"), from1904),
		})
		delete(data, id)
	}
	return slices.DeleteFunc(all, func(s series) bool { return len(s.values) == 0 })
}

func seriesName(n *markup.Node) string {
	var words []string
	for v := range n.Child("tx").All("v") {
		words = append(words, v.Content())
	}
	return shortened(strings.Join(words, " "))
}

// shortened truncates a name that will be repeated for each point.
func shortened(name string) string { return fmt.Sprintf("%.200s", name) }

// chartPoints returns texts, or numbers as their format shows them. Categories may have several levels, the
// innermost first, and an outer one is named only at its first point.
func chartPoints(n *markup.Node, from1904 bool) map[int]string {
	levels := slices.Collect(n.All("lvl"))
	if len(levels) == 0 {
		levels = append(levels, n)
	}
	points := levelPoints(levels[0], from1904)
	indices := slices.Sorted(maps.Keys(points))
	for _, level := range levels[1:min(len(levels), listLevels)] {
		outer := levelPoints(level, from1904)
		name := ""
		for _, i := range indices {
			name = cmp.Or(shortened(outer[i]), name)
			points[i] = strings.TrimSpace(name + " " + points[i])
		}
	}
	return points
}

func levelPoints(level *markup.Node, from1904 bool) map[int]string {
	code := cmp.Or(level.Find("formatCode").Content(), level.Attr("formatCode"))
	format := numfmt.Parse(code, from1904)
	points := map[int]string{}
	for point := range level.All("pt") {
		text := strings.TrimSpace(point.Content())
		x, err := strconv.ParseFloat(text, 64)
		if err == nil && code != "" {
			text = format.Show(x)
		}
		index, err := strconv.Atoi(point.Attr("idx"))
		if err != nil {
			index = len(points)
		}
		points[index] = text
	}
	return points
}
