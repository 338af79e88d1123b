// The look of the PDF. The course follows this text.

#let title = sys.inputs.title
#let blue = rgb("#005a8c")
#let grey = luma(90)

#set document(title: title)
#set text(font: ("Libertinus Serif", "New Computer Modern Math"), size: 11pt, lang: "en", region: "gb")
#set par(justify: true)
#set page(paper: "a4", margin: (x: 2.4cm, y: 2.5cm))
#show link: set text(blue)

#show heading: set text(blue, hyphenate: false)
#show heading: set par(justify: false)
#show heading: set block(above: 1.6em, below: 0.9em)
#show heading.where(level: 1): set text(20pt)
#show heading.where(level: 1): it => pagebreak(weak: true) + it
#show heading.where(level: 2): set text(14pt)

// At this size a line of 100 characters fits the page.
#show raw.where(block: true): set text(7.3pt)
#show raw.where(block: true): set par(justify: false)
#show raw.where(block: true): it => block(
  width: 100%,
  inset: 6pt,
  breakable: it.text.split("\n").len() > 20,
  ..if it.lang == "output" { (above: 0.5em, stroke: (left: 1pt + luma(190))) } else { (fill: luma(245)) },
  it,
)

#set table(inset: (x: 5pt, y: 4pt), stroke: (_, y) => if y > 0 { (top: 0.3pt + luma(205)) })
#set table.hline(stroke: 0.7pt)
#show table: set text(9.5pt, hyphenate: false)
#show table: set par(justify: false)
#show table: set align(left)
#show table.cell.where(y: 0): strong
#show figure.where(kind: table): it => align(left, it.body.body) // pandoc centres it
#show figure: set block(breakable: true)
#show table: it => layout(size => block(
  breakable: measure(it, width: size.width).height > size.height / 3,
  stroke: (y: 0.7pt),
  it,
))

#let horizontalrule = line(length: 100%, stroke: 0.5pt + grey)
#let picture(body) = align(center, block(width: 80%, body))
#let caption(body) = align(center, pad(bottom: 4pt, text(9pt, grey, body)))
#let exercise(body) = block(width: 100%, inset: 9pt, stroke: (left: 2pt + blue), breakable: false, body)
#let see(exercise) = context {
  let where(kind) = {
    let target = label(exercise + "-" + kind)
    link(target)[page #counter(page).at(target).first()]
  }
  text(9pt, grey)[Hint on #where("hint"), solution on #where("solution").]
}

#align(horizon)[
  #par(justify: false, leading: 14pt, text(30pt, blue, weight: "bold", hyphenate: false, title))
  #text(15pt, grey)[Lecture notes, with exercises and solutions]
]

#set page(numbering: "1", header: context {
  let opens-here = query(heading.where(level: 1)).any(it => it.location().page() == here().page())
  let earlier = query(heading.where(level: 1).before(here()))
  if not opens-here and earlier.len() > 0 { align(right, text(9pt, grey, earlier.last().body)) }
})

#show outline.entry.where(level: 1): set block(above: 1.1em)
#show outline.entry.where(level: 1): set text(weight: "bold")
#outline(depth: 2, indent: 1.2em)

