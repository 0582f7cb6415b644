//! Tables of values.

use super::chains::{side, signed};
use super::scope::Reader;
use super::sentence::Sentence;
use super::{EQUALS, Role, Supposition};
use crate::algebra::{Expr, Relation};
use crate::check::words::among;
use crate::syntax::derivation::{Break, Side, Sign, TokenKind};

/// What a column's heading says of its cells.
#[derive(Clone, PartialEq)]
pub enum Column {
    /// They are values of this parameter, index or unknown.
    Formula(Expr),
    /// They are values of the unknown that their row names.
    Values,
    Other,
}

impl Reader<'_> {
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
                    Column::Formula(cell.readings[0].clone())
                }
                _ if sentence.has_word(start..end, |word| {
                    among("value exact decimal solution", word)
                }) =>
                {
                    Column::Values
                }
                _ => Column::Other,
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
            matches!(column, Column::Formula(_)) && cell.is_some_and(|it| self.is_name(it))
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
                Column::Formula(left @ Expr::Symbol(symbol))
                    if symbol.is_integer() || self.lexicon.is_parameter(symbol) =>
                {
                    row.push(Supposition {
                        left: left.clone(),
                        relation: Relation::Equal,
                        right: cell.readings[0].clone(),
                    });
                }
                Column::Formula(head) if self.lexicon.unknown(head).is_some() => {
                    claims.push((head.clone(), cell, true))
                }
                Column::Values if !self.is_name(cell) => {
                    claims.extend(name.map(|name| (name.readings[0].clone(), cell, false)))
                }
                _ => {}
            }
        }
        for (head, cell, _) in claims
            .into_iter()
            .filter(|(_, _, needs_row)| !needs_row || !row.is_empty())
        {
            let sign = if matches!(cell.readings[0], Expr::Decimal(_)) {
                Sign::About
            } else {
                EQUALS
            };
            let added = self.link(
                &side(head, cell.span),
                &signed(cell, sign),
                None,
                Role::Plain,
            );
            self.script.claims[added].scope =
                self.overriding(&self.script.claims[added].scope, &row);
        }
    }
}
