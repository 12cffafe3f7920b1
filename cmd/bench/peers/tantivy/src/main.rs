//! The peer of the `text` suite: `tantivy-peer CHUNKS DIR STOP_WORDS`.
//!
//! It indexes each line of CHUNKS into DIR and prints the seconds taken. Then,
//! for each line of tab-separated queries on stdin, it prints the seconds taken
//! to answer them all, and a line of chunk numbers for each.

use std::error::Error;
use std::time::Instant;
use std::{env, fs, io};

use tantivy::collector::TopDocs;
use tantivy::indexer::NoMergePolicy;
use tantivy::query::BooleanQuery;
use tantivy::schema::{Field, IndexRecordOption, Schema, TextFieldIndexing, TextOptions};
use tantivy::tokenizer::{
    AsciiFoldingFilter, Language, LowerCaser, SimpleTokenizer, Stemmer, StopWordFilter,
    TextAnalyzer,
};
use tantivy::{DocAddress, Index, Searcher, Term, doc};

type Result<T> = std::result::Result<T, Box<dyn Error>>;

/// Enough to hold a million chunks in one segment, which is searched fastest.
const WRITER_MEMORY: usize = 2 << 30;

fn main() -> Result<()> {
    let args: Vec<String> = env::args().collect();
    let [_, chunks, dir, stop_words] = args.as_slice() else {
        return Err("usage: tantivy-peer CHUNKS DIR STOP_WORDS".into());
    };
    let chunks = fs::read_to_string(chunks)?;
    let start = Instant::now();
    let (index, field) = build(&chunks, dir)?;
    println!("{}", start.elapsed().as_secs_f64());
    drop(chunks);

    let searcher = index.reader()?.searcher();
    if searcher.segment_readers().len() != 1 {
        return Err("the chunks do not fit in one segment; ask for fewer".into());
    }
    let mut analyzer = english(stop_words.split(' ').map(String::from).collect());
    for line in io::stdin().lines() {
        let line = line?;
        let start = Instant::now();
        let answers = line
            .split('\t')
            .map(|query| search(&searcher, field, &mut analyzer, query))
            .collect::<Result<Vec<_>>>()?;
        println!("{}", start.elapsed().as_secs_f64());
        for hits in answers {
            let numbers: Vec<_> = hits.iter().map(|(_, at)| at.doc_id.to_string()).collect();
            println!("{}", numbers.join(" "));
        }
    }
    Ok(())
}

fn english(stop_words: Vec<String>) -> TextAnalyzer {
    let folded = TextAnalyzer::builder(SimpleTokenizer::default())
        .filter(LowerCaser)
        .filter(AsciiFoldingFilter);
    let stemmer = Stemmer::new(Language::English);
    if stop_words.is_empty() {
        return folded.filter(stemmer).build();
    }
    folded.filter(StopWordFilter::remove(stop_words)).filter(stemmer).build()
}

/// Like anole, this keeps positions and stop words, and stores no text.
fn build(chunks: &str, dir: &str) -> Result<(Index, Field)> {
    let indexing = TextFieldIndexing::default()
        .set_tokenizer("english")
        .set_index_option(IndexRecordOption::WithFreqsAndPositions);
    let options = TextOptions::default().set_indexing_options(indexing);
    let mut schema = Schema::builder();
    let field = schema.add_text_field("text", options);
    let index = Index::create_in_dir(dir, schema.build())?;
    index.tokenizers().register("english", english(Vec::new()));
    let mut writer = index.writer_with_num_threads(1, WRITER_MEMORY)?;
    writer.set_merge_policy(Box::new(NoMergePolicy));
    for chunk in chunks.lines() {
        writer.add_document(doc!(field => chunk))?;
    }
    writer.commit()?;
    writer.wait_merging_threads()?;
    Ok((index, field))
}

/// A union of terms with `TopDocs` alone is what tantivy prunes by block maxima.
fn search(
    searcher: &Searcher,
    field: Field,
    analyzer: &mut TextAnalyzer,
    query: &str,
) -> Result<Vec<(f32, DocAddress)>> {
    let mut terms = Vec::new();
    analyzer.token_stream(query).process(&mut |token| {
        let term = Term::from_field_text(field, &token.text);
        if !terms.contains(&term) {
            terms.push(term);
        }
    });
    let query = BooleanQuery::new_multiterms_query(terms);
    Ok(searcher.search(&query, &TopDocs::with_limit(10).order_by_score())?)
}
