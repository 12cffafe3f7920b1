package title

// untitled holds the ways in which programs say that there is no title.
var untitled = []string{
	"untitled", "(untitled)", "untitled document", "untitled page", "untitled presentation",
	"untitled spreadsheet", "untitled note", "untitled notebook", "no title", "no slide title", "(anonymous)",
	"unbenannt", "unbenanntes dokument", "ohne titel", "sans titre", "document sans titre", "sin título",
	"documento sin título", "senza titolo", "sem título", "naamloos", "без названия", "无标题", "無題",
}

// numberedParts holds what programs call a new part or file, before its number.
var numberedParts = []string{
	"slide", "sheet", "folie", "tabelle", "diapositive", "feuil", "diapositiva", "hoja", "слайд", "лист", "幻灯片",
	"スライド",
}

// defaultTitles holds what templates leave in a file's properties. In a heading, the author may mean them.
var defaultTitles = []string{
	"title", "document", "new document", "word document", "document title", "page title", "new page",
	"insert title here", "presentation", "powerpoint presentation", "powerpoint-präsentation",
	"présentation powerpoint", "presentación de powerpoint", "presentazione standard di powerpoint",
	"apresentação do powerpoint", "презентация powerpoint", "powerpoint 演示文稿", "powerpoint プレゼンテーション",
	"workbook", "unknown",
}

// printingPrograms holds the programs that give a printout a title such as "Microsoft Word - report.doc".
var printingPrograms = []string{"microsoft word", "microsoft powerpoint", "microsoft excel", "microsoft visio"}

// sourceExtensions holds the extensions of the files that documents are converted from.
var sourceExtensions = []string{
	"pdf", "doc", "docx", "ppt", "pptx", "xls", "xlsx", "dvi", "tex", "indd", "qxd", "odt", "rtf", "txt", "ps",
	"html", "fm",
}

// sectionNames holds the usual headings of notes, reports and READMEs.
var sectionNames = []string{
	"log", "daily log", "journal", "notes", "daily notes", "tasks", "todo", "to do", "to-do", "today", "morning",
	"plan", "goals", "meetings", "agenda", "attendees", "action items", "ideas", "links", "ingredients",
	"abstract", "summary", "executive summary", "contents", "table of contents", "outline", "preface", "foreword",
	"chapter", "part", "section", "introduction", "intro", "overview", "background", "purpose", "scope",
	"motivation", "description", "synopsis", "method", "methods", "results", "discussion", "conclusion",
	"conclusions", "references", "appendix", "acknowledgements", "acknowledgments", "about", "features",
	"requirements", "prerequisites", "install", "installation", "installing", "setup", "getting started",
	"quick start", "usage", "example", "examples", "configuration", "documentation", "api", "building", "testing",
	"development", "contributing", "changelog", "license", "licence", "credits", "authors", "faq", "see also",
}
