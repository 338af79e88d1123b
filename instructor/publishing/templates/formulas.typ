// Each formula that follows gets a page of its own size, and records its measurements in ems.

#set page(width: auto, height: auto, margin: 0pt, fill: none)
#set text(size: 10pt, top-edge: "bounds", bottom-edge: "bounds", fill: rgb("#1c1e21"))
#set par(leading: 0pt)

#let formula(body) = page(context {
  let (tall, margin) = (500pt, 0.8pt) // the margin holds strokes that overhang
  let depth = measure(box(height: tall) + body).height - tall + margin
  let padded = pad(margin, body)
  let (width, height) = measure(padded)
  [#metadata((width: width / 10pt, height: height / 10pt, depth: depth / 10pt)) <noted>]
  padded
})

