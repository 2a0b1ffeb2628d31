// Decides which rows of the grid a search finds.

// Unicode does not split these into a letter and an accent.
const PLAIN_LETTERS = { ł: "l", ø: "o", đ: "d", ð: "d", ħ: "h", ı: "i", ß: "ss", æ: "ae", œ: "oe", þ: "th" };
const LANGUAGE_NAMES = { cpp: "c++", csharp: "c#", javascript: "js" };

// Ignores letter case, accents, apostrophes and commas.
function searchKey(text) {
  const plain = text.normalize("NFD").replace(/[\u0300-\u036f'’‘ʼ`,]/g, "").toLowerCase();
  return plain.replace(/[łøđðħıßæœþ]/g, (letter) => PLAIN_LETTERS[letter]);
}

function wordsOfResult(index) {
  const { verdict, language } = results[index];
  const { late, reviews, unmarked } = states[index];
  const words = [verdict.toLowerCase(), language, LANGUAGE_NAMES[language]];
  return [...words, late && "late", reviews.length && "review", unmarked && "unmarked"].filter(Boolean);
}

// Returns a test for a row. A problem's name limits the other words to its column. "WA" finds only the
// verdict, while "wa" also finds the name Wang.
function rowFilter(text) {
  const problems = new Set(results.map((result) => searchKey(result.problem)));
  const terms = text.split(/[\s,]+/).filter(Boolean);
  const named = terms.length > 1 ? terms.map(searchKey).filter((key) => problems.has(key)) : [];
  const otherTerms = terms.filter((term) => !named.includes(searchKey(term)));
  const verdicts = new Set(["AC", "WA", "TLE", "MLE", "OLE", "RE", "CE", "JE", "PARTIAL", "MISSING"]);
  return (row) => {
    const inColumn = row.indexes.filter((index) => !named.length || named.includes(searchKey(results[index].problem)));
    return otherTerms.every((term) => {
      const key = searchKey(term);
      const isName = !verdicts.has(term) && row.names.includes(key);
      return isName || problems.has(key) || inColumn.some((index) => wordsOfResult(index).includes(key));
    });
  };
}
