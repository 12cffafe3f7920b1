package pdf

import "github.com/anole/anole/plugins/pdf/internal/layout"

// These are kinds of object on a page. A form object is a group of others, and has nothing to do with fields.
const (
	pathObject  = 2
	imageObject = 3
	formObject  = 5
)

// These are kinds of segment in a path.
const (
	lineTo = 0
	moveTo = 2
)

const (
	// thickestRule is in points. A filled rectangle that is thicker is shading.
	thickestRule = 3
	// maxRules is more than any table has. A page with more is a map or a plan.
	maxRules = 20_000
	// maxCurves is how many curves and slanted lines a frame with round corners has. A path with more is a drawing.
	maxCurves     = 12
	maxFormDepth  = 8
	fullIntensity = 255
)

// readRules collects the rules of the page: the straight lines that are drawn along or across the text.
func (p *pageReader) readRules() {
	for i := range p.call("FPDFPage_CountObjects", p.page) {
		p.readObject(p.call("FPDFPage_GetObject", p.page, i), p.upright, 0)
	}
}

func (p *pageReader) readObject(object handle, outer matrix, depth int) {
	if len(p.Rules) >= maxRules {
		return
	}
	switch p.call("FPDFPageObj_GetType", object) {
	case pathObject:
		p.readPath(object, outer)
	case formObject:
		if depth == maxFormDepth || !p.succeeds("FPDFPageObj_GetMatrix", object, p.scratch) {
			return
		}
		inner := p.matrix().then(outer)
		for i := range p.call("FPDFFormObj_CountObjects", object) {
			p.readObject(p.call("FPDFFormObj_GetObject", object, i), inner, depth+1)
		}
	}
}

func (p *pageReader) bounds(object handle, outer matrix) layout.Box {
	p.call("FPDFPageObj_GetBounds", object, p.scratch, p.scratch+4, p.scratch+8, p.scratch+12)
	return outer.box(p.float(0), p.float(1), p.float(2), p.float(3))
}

func (p *pageReader) readPath(path handle, outer matrix) {
	const segmentsOfRectangle = 5
	p.call("FPDFPath_GetDrawMode", path, p.scratch, p.scratch+4)
	modes := p.view(p.scratch, 8)
	isFilled := modes[0] != 0
	isStroked := modes[4] != 0
	segments := p.call("FPDFPath_CountSegments", path)
	switch {
	case isStroked && p.isVisible("FPDFPageObj_GetStrokeColor", path):
		p.readSegments(path, segments, outer, true)
	case isFilled && segments <= segmentsOfRectangle:
		bounds := p.bounds(path, outer)
		if isRule(bounds) && p.isVisible("FPDFPageObj_GetFillColor", path) {
			p.Rules = append(p.Rules, bounds)
		}
	case isFilled && p.isVisible("FPDFPageObj_GetFillColor", path):
		p.readSegments(path, segments, outer, false)
	}
}

func isRule(b layout.Box) bool {
	thickness := min(b.Width(), b.Height())
	length := max(b.Width(), b.Height())
	return thickness <= thickestRule && length > max(2, 2*thickness)
}

// isVisible is false if a path's colour, as the named function gives it, is white or fully transparent.
func (p *pageReader) isVisible(function string, path handle) bool {
	if !p.succeeds(function, path, p.scratch, p.scratch+4, p.scratch+8, p.scratch+12) {
		return true
	}
	// Each component is a little-endian integer under 256, so its first byte is its value.
	const red, green, blue, alpha = 0, 4, 8, 12
	colour := p.view(p.scratch, 16)
	return min(colour[red], colour[green], colour[blue]) < fullIntensity && colour[alpha] > 0
}

// readSegments takes each line of a stroked path for a rule, and each thin shape of a filled one.
func (p *pageReader) readSegments(path handle, count int, outer matrix, isStroked bool) {
	p.call("FPDFPageObj_GetMatrix", path, p.scratch)
	transform := p.matrix().then(outer)
	var found []layout.Box
	var lastX, lastY float32
	curves := 0
	for i := range count {
		segment := p.call("FPDFPath_GetPathSegment", path, i)
		p.call("FPDFPathSegment_GetPoint", segment, p.scratch, p.scratch+4)
		x, y := p.float(0), p.float(1)
		line := transform.box(lastX, lastY, x, y)
		lastX, lastY = x, y
		kind := p.call("FPDFPathSegment_GetType", segment)
		isStraight := kind == lineTo && min(line.Width(), line.Height()) < 1
		switch {
		case kind == moveTo || i == 0:
			found = append(found, transform.box(x, y, x, y))
		case !isStroked:
			found[len(found)-1] = found[len(found)-1].Union(line)
		case isStraight:
			found = append(found, line)
		}
		if kind != moveTo && !isStraight {
			curves++
		}
		if curves > maxCurves {
			return
		}
	}
	for _, box := range found {
		if isRule(box) {
			p.Rules = append(p.Rules, box)
		}
	}
}
