local function change(key)
  call('UNLINK', key)
  return DONE
end
