//! Tables of values.

use super::reader::{ClaimReader, ColumnRole};
use super::sentence::Sentence;
use super::{EQUALS, Supposition};
use crate::algebra::{Expr, Relation};
use crate::syntax::derivation::{Break, Comparator, Side, TokenKind};

impl ClaimReader<'_> {
    /// Takes a table's row, unless it holds claims of its own.
    pub fn table_row(&mut self, sentence: &Sentence) -> bool {
        let all = || 0..sentence.tokens.len();
        let edges: Vec<usize> = all()
            .filter(|&at| matches!(sentence.mark(at), Some('|' | '\t')))
            .collect();
        if edges.is_empty() || sentence.after > Some(Break::Line) {
            self.columns.clear();
        }
        let says_more = |at: usize| match &sentence.tokens[at].kind {
            TokenKind::Math(_) => sentence.mention(at).is_none(),
            other => matches!(other, TokenKind::Unreadable(_) | TokenKind::Mark('=')),
        };
        if edges.is_empty() || all().any(says_more) {
            return false;
        }
        let starts = [0].into_iter().chain(edges.iter().map(|edge| edge + 1));
        let ranges: Vec<_> = starts
            .zip(edges.iter().copied().chain([all().end]))
            .filter(|(start, end)| start < end)
            .collect();
        let cells: Vec<Option<&Side>> = ranges
            .iter()
            .map(|&(start, end)| sentence.mention(start).filter(|_| end == start + 1))
            .collect();
        if self.columns.is_empty() {
            let has_number = cells
                .iter()
                .flatten()
                .any(|cell| !matches!(cell.readings[0], Expr::Symbol(_)) && !self.is_name(cell));
            let column = |(&(start, end), cell): (&(usize, usize), &Option<&Side>)| match cell {
                Some(cell) if !self.is_label(cell) && !has_number => {
                    ColumnRole::Formula(cell.likeliest().clone())
                }
                _ if sentence.has_word(start..end, "value exact decimal solution") => {
                    ColumnRole::Values
                }
                _ => ColumnRole::Other,
            };
            self.columns = ranges.iter().zip(&cells).map(column).collect();
        } else if cells.len() == self.columns.len() && !self.has_names_in_headed_columns(&cells) {
            self.values(&cells);
        }
        true
    }

    /// Then the first row was no heading, but a row like this one.
    fn has_names_in_headed_columns(&self, cells: &[Option<&Side>]) -> bool {
        self.columns.iter().zip(cells).any(|(column, cell)| {
            matches!(column, ColumnRole::Formula(_)) && cell.is_some_and(|it| self.is_name(it))
        })
    }

    fn values(&mut self, cells: &[Option<&Side>]) {
        let name = cells
            .iter()
            .flatten()
            .find(|cell| self.is_name(cell) && !self.is_label(cell));
        let (mut row, mut claims) = (Vec::new(), Vec::new());
        for (column, cell) in self
            .columns
            .iter()
            .zip(cells)
            .filter_map(|(column, cell)| Some((column, (*cell)?)))
        {
            match column {
                ColumnRole::Formula(left @ Expr::Symbol(symbol))
                    if self.lexicon.is_number(symbol) =>
                {
                    row.push(Supposition {
                        left: left.clone(),
                        relation: Relation::Equal,
                        right: cell.likeliest().clone(),
                    });
                }
                ColumnRole::Formula(head) if self.lexicon.unknown(head).is_some() => {
                    claims.push((head.clone(), cell, true))
                }
                ColumnRole::Values if !self.is_name(cell) => {
                    claims.extend(name.map(|name| (name.likeliest().clone(), cell, false)))
                }
                _ => {}
            }
        }
        for (head, cell, _) in claims
            .into_iter()
            .filter(|(_, _, needs_row)| !needs_row || !row.is_empty())
        {
            let sign = if matches!(cell.readings[0], Expr::Decimal(_)) {
                Comparator::About
            } else {
                EQUALS
            };
            let added = self.state(&Side::of(head, cell.span), &cell.signed(sign));
            self.derivation.claims[added].scope =
                self.overriding(&self.derivation.claims[added].scope, &row);
        }
    }
}
