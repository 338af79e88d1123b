-- Hand each part of a page that has a look of its own to the Typst function of the same name.

local function call(name, blocks)
  local out = pandoc.Blocks { pandoc.RawBlock("typst", "#" .. name .. "[") }
  out:extend(blocks)
  out:insert(pandoc.RawBlock("typst", "]"))
  return out
end

function Div(div)
  if div.classes:includes("see") then
    return pandoc.RawBlock("typst", '#see("' .. div.attributes.to .. '")')
  end
  for _, name in ipairs { "exercise", "caption", "picture", "formula" } do
    if div.classes:includes(name) then return call(name, div.content) end
  end
  return div.content
end
